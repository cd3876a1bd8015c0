"""Which topics link to which: the topic citation matrix, raw and corrected for confusion."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from websample.analyses.data import RunData
from websample.analyses.estimators.population import population_of
from websample.analyses.estimators.sample import sample_of
from websample.analyses.networks.citation_matrix import CitationMatrix, citation_matrix
from websample.analyses.networks.link_weights import Floats, LinkDesign, link_design
from websample.analyses.networks.topic_mix import (
    Level,
    Z,
    expected_l1,
    has_topics,
    required_topics,
)
from websample.analyses.result import Chart, Column, Heatmap, Result, Table
from websample.errors import UserError
from websample.topics.shares import truth_given_guess

_DESIGN_WORDS: dict[LinkDesign, str] = {
    "all links": "Every link of every page was counted.",
    "drawn links": "Links were drawn uniformly from each sampled page, and their targets fetched.",
    "weighted pairs": "Links between fetched pages were weighted by the chances of fetching "
    "both ends, and calibrated to the known numbers of links.",
}


@dataclass(frozen=True)
class Citation:
    source: str
    target: str
    share: float  # of all links
    low: float
    high: float
    of_source: float  # the share of the source topic's links
    lift: float  # how many times more than if links ignored topics


@dataclass(frozen=True, kw_only=True)
class Citations(Result):
    level: int
    design: LinkDesign
    links: int
    topics: list[str]
    matrix: list[list[float]]  # from the row's topic to the column's; it sums to 1
    standard_errors: list[list[float]]
    error: float  # the L1 distance to expect from the whole web's matrix
    corrected: list[list[float]] | None  # None if the model has no confusion matrix
    diagonal: float
    diagonal_by_chance: float  # if links ignored topics
    strongest: list[Citation]  # off the diagonal

    def summary(self) -> str:
        text = (
            f"A random link of a random page stays within its topic {self.diagonal:.0%} of the "
            f"time, where chance alone would give {self.diagonal_by_chance:.0%}."
        )
        if self.strongest:
            first = self.strongest[0]
            text += f" The commonest crossing is from {first.source} to {first.target}."
        return text

    def methods(self) -> str:
        return (
            "The topic citation matrix (Chakrabarti and others 2002) was built by soft counts, for "
            f"a uniform page and a uniform link of it. {_DESIGN_WORDS[self.design]}"
        )

    def tables(self) -> list[Table]:
        def shown(uncertainty: float) -> float | None:
            return uncertainty if self.error else None

        ends = [Column("From"), Column("To")]
        shares = [Column(name, "share") for name in ("Of all links", "Low", "High", "Of its links")]
        strongest = Table(
            "Strongest links between topics",
            [*ends, *shares, Column("Times chance", "number")],
            [
                (c.source, c.target, c.share, shown(c.low), shown(c.high), c.of_source, c.lift)
                for c in self.strongest
            ],
        )
        names, errors, corrected = self.topics, self.standard_errors, self.corrected
        cells = [
            (
                names[row],
                names[to],
                share,
                shown(errors[row][to]),
                corrected[row][to] if corrected else None,
            )
            for (row, to), share in sorted(np.ndenumerate(self.matrix), key=lambda cell: -cell[1])
        ]
        values = [Column(name, "share") for name in ("Of all links", "Standard error", "Corrected")]
        note = f"The cells' sampling errors are expected to add up to {self.error:.3f}."
        whole = Table("Citation matrix", ends + values, cells, note if self.error else "")
        return [strongest, whole] if self.strongest else [whole]

    def charts(self) -> list[Chart]:
        matrices = {"Where each topic's links lead": self.matrix}
        if self.corrected:
            matrices["Where links lead, corrected for the model's confusion"] = self.corrected
        names = self.topics
        return [
            Heatmap(
                title, names, names, _by_row(np.array(matrix)).tolist(), "from", "to", shares=True
            )
            for title, matrix in matrices.items()
        ]


def applies(runs: Sequence[RunData]) -> bool:
    run = runs[0]
    return run.graph.fetched.sum() > 1 and link_design(run) is not None and has_topics(run)


def citations(
    run: RunData,
    *,
    level: Level = 1,
    top: Annotated[int, "how many links between different topics to list"] = 10,
) -> Citations:
    """Section 5 of Chakrabarti and others (2002), with the correction of its equation 5."""
    if top < 1:
        raise UserError(f"top is {top}: give 1 or more")
    topics, design = required_topics(run, level), link_design(run)
    if design is None:
        raise UserError(
            f"the links between the pages of run {run.info.name!r} are a biased sample: "
            "crawl with `sampling_walk -a citations=true`, or crawl every page"
        )
    found = citation_matrix(run, topics.probabilities, design)
    confusion = run.info.model.confusion_at(level) if run.info.model else None
    corrected = None
    if confusion is not None:
        truth = truth_given_guess(confusion)
        corrected = (truth @ found.shares @ truth.T).tolist()
    return Citations(
        level=level,
        design=design,
        links=found.links,
        topics=topics.names,
        matrix=found.shares.tolist(),
        standard_errors=found.errors.tolist(),
        error=expected_l1(found.errors),
        corrected=corrected,
        diagonal=float(found.shares.trace()),
        diagonal_by_chance=float(found.shares.sum(axis=1) @ found.shares.sum(axis=0)),
        strongest=_strongest(topics.names, found, top),
        warnings=[] if design == "all links" else population_of(run, sample_of(run))[1],
    )


def _by_row(matrix: Floats) -> Floats:
    return np.asarray(matrix / np.maximum(matrix.sum(axis=1, keepdims=True), 1e-300))


def _strongest(names: list[str], found: CitationMatrix, top: int) -> list[Citation]:
    crossing = found.shares - np.diag(found.shares.diagonal())
    citing, cited = found.shares.sum(axis=1).tolist(), found.shares.sum(axis=0).tolist()
    strongest = []
    for cell in np.argsort(-crossing, axis=None, kind="stable")[:top].tolist():
        row, column = divmod(cell, len(names))
        if share := float(crossing[row, column]):
            spread = float(
                np.exp(min(Z * found.errors[row, column] / share, 50))
            )  # shares are skewed
            interval = share / spread, min(share * spread, 1)
            of_source = share / citing[row]
            strongest.append(
                Citation(
                    names[row],
                    names[column],
                    share,
                    *interval,
                    of_source,
                    of_source / cited[column],
                )
            )
    return strongest
