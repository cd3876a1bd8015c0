"""What an estimate describes, and how far to trust it, in words."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from websample.analyses.data import RunData
from websample.analyses.estimators.design import Kind
from websample.analyses.estimators.frontier import FrontierDesign
from websample.analyses.estimators.sample import Sample
from websample.errors import UserError
from websample.pages.outcome import OUTCOME_CODES, Outcome

NOTABLE_NON_RESPONSE = 0.05

_METHODS: dict[Kind, str] = {
    "census": "Every page that could be reached was fetched, so there was no sampling error.",
    "no sample": "The pages fetched were counted as they were, with no inference to others.",
    "frontier": "Pages were drawn at random from the URLs known, and weighted by their inverse "
    "chance of being drawn, within sections of the site; pages not yet listed by any other were "
    "allowed for after Chao and Lin (2012). Intervals are 95% Wilson intervals.",
    "walk": "Pages were sampled by random walks on the undirected link graph (after Bar-Yossef and "
    "others 2000), weighted by inverse degree and corrected by the URLs that they listed. "
    "Intervals are 95% Wilson intervals that allow for clustering by host and by walker.",
    "paper": "Pages were sampled by the SAMPLING walk of Chakrabarti and others (2002), with "
    "jumps, self-loops and a virtual stride. Intervals are 95% Wilson intervals, by batch means.",
    "frame draws": "Pages were drawn uniformly by the site's own source of random pages. "
    "Intervals are 95% Wilson intervals.",
}


@dataclass(frozen=True)
class Population:
    description: str
    whole: bool  # whether that is the whole web in scope, rather than the part found
    design: Kind
    census: bool
    pages_fetched: int
    non_response: float  # the share of it that could not be read, or has no value

    def basis(self) -> str:
        if self.design in ("census", "no sample"):
            return f"This is an exact count of {self.description}."
        only = "" if self.whole else "only "
        return f"This describes {only}{self.description}, from a sample of {self.pages_fetched:,}."

    def methods(self) -> str:
        return f"The population was {self.description}. {_METHODS[self.design]}"

    def bounds(self, low: float, high: float) -> tuple[float, float]:
        """A share's interval, had none or all of the non-response belonged to it."""
        return low * (1 - self.non_response), high + (1 - high) * self.non_response


def population_of(
    run: RunData, sample: Sample, answered: NDArray[np.bool_] | None = None
) -> tuple[Population, list[str]]:
    """The population and the warnings on it. `answered` marks the rows that have a value."""
    design, fetched = sample.design, int(sample.fetched.sum())
    if not sample.weights @ sample.fetched > 0:
        raise UserError(
            f"the run {run.info.name} has too few pages to estimate from: "
            f"see `websample analyze outcomes {run.info.name}`, or crawl more pages"
        )
    possible = sample.weights @ (sample.fetched | sample.unread)
    responded = sample.weights @ (sample.fetched if answered is None else answered)
    population = Population(
        description=_description(run, sample),
        whole=design.whole,
        design=design.kind,
        census=design.kind == "census",
        pages_fetched=fetched,
        non_response=max(0.0, float(1 - responded / possible)),
    )
    return population, _warnings(run, sample, population)


def roughly(count: float) -> str:
    """A count to two significant figures."""
    return f"{float(f'{count:.2g}'):,.0f}"


def _description(run: RunData, sample: Sample) -> str:
    design, fetched = sample.design, int(sample.fetched.sum())
    arguments = run.info.arguments
    starts = "the start pages" if len(run.graph.seeds) > 1 else "the start page"
    if len(run.graph.frame):
        listing = "sitemap" if arguments.get("frame") in (None, "auto", "sitemaps") else "URL list"
        starts += f" or the {listing}"
    if arguments.get("backlinks"):
        starts += ", by links and backlinks"
    scope = arguments.get("scope", "web")
    in_scope = {"web": "", "site": " of the site", "domain": " of the domain"}.get(
        scope, f" under {scope}"
    )
    if design.kind == "census":
        return f"all {fetched:,} pages{in_scope} that can be reached from {starts}"
    if design.kind == "no sample":
        return f"the {fetched:,} pages fetched"
    if design.kind == "frame draws":
        return "the pages that the site's source of random pages draws from"
    if not design.whole and isinstance(design, FrontierDesign):
        found = design.found_weights @ sample.fetched[sample.rows]
        return f"the {roughly(found)} or so pages found so far"
    if not design.whole or (not in_scope and design.kind != "frontier"):
        return f"the region of the web that walks reached from {starts}"
    return f"the pages{in_scope} that can be reached from {starts}"


def _warnings(run: RunData, sample: Sample, population: Population) -> list[str]:
    design, info, warnings = sample.design, run.info, []
    if not design.whole:
        cure = "Use `websample survey` for an estimate of the whole."
        if info.spider == "sampling_walk":
            cure = (
                "For the whole, run it again under the same name with more `pages`, "
                "or start one with a full list of URLs as `frame`."
            )
        warnings.append(f"This describes only {population.description}: {design.shortfall}. {cure}")
    traps = np.sum(run.record.get("barred", -1) == OUTCOME_CODES[Outcome.TRAP])
    if traps:
        warnings.append(f"{traps:,} URLs looked like endless series, and are left out.")
    if design.kind == "paper":
        warnings.append(
            "The paper's walk has a lasting bias that these intervals leave out. "
            "For an estimate to publish, use method=adaptive."
        )
    if design.kind == "frame draws":
        warnings.append(
            "Pages that the source never draws, such as a wiki's categories and talk pages, are "
            "left out. Use frame=none to take them in."
        )
    if population.non_response >= NOTABLE_NON_RESPONSE:
        warnings.append(
            f"{population.non_response:.0%} of the pages could not be read or had no value, and "
            "are left out. `least` and `most` show how far they could move a share."
        )
    if info.arguments.get("precision") and "budget" in (info.end_reason or ""):
        warnings.append(
            f"The page budget ran out before a precision of {info.arguments['precision']:g} was "
            "reached: run it again under the same name with more `pages`."
        )
    return warnings
