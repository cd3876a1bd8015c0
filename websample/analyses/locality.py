"""How links follow content: the chance that pages are neighbours, by how far apart they read."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from websample.analyses.data import RunData
from websample.analyses.navigation import pairs, tails
from websample.analyses.navigation.linked_pairs import PairKind, linked_pairs
from websample.analyses.navigation.locality_figures import Tail, figures
from websample.analyses.navigation.tails import Curve
from websample.analyses.result import Bars, Chart, Column, Result, Series, Table
from websample.errors import UserError
from websample.strategies.focus.semantic import semantic_distances

MOST_PAGES = 20_000
_REPORTED_PAGES = range(200, 2_001)  # fewer show no curve, and more would slow a report
_SEMANTIC_TAIL = 0.5  # Menczer's μ*


@dataclass(frozen=True)
class DistanceBin:
    low: float
    high: float | None  # the last bin is open, and holds the pairs with no word in common
    share: float


@dataclass(frozen=True, kw_only=True)
class Locality(Result):
    pages: int
    pairs: int
    sampled: bool
    critical_distance: float | None  # ρ*
    semantic_tail_from: float  # μ*
    tails: list[Tail]
    pair_kinds: list[PairKind]
    lexical: list[Curve]  # Pr(λ|ρ)
    semantic: list[Curve]  # Pr(λ|μ)
    distances: list[DistanceBin]  # Pr(ρ)

    def summary(self) -> str:
        means = {one.kind: one.similarity for one in self.pair_kinds}
        where = {"same host": "within a host", "cross host": "across hosts"}
        usual = means["random"]
        linked = [
            f"Pages linked {place} are {mean / usual:.1f} times as alike in wording as random ones."
            for kind, place in where.items()
            if usual and (mean := means[kind]) is not None
        ]
        if not linked:
            return "No linked pages with words in common were found to compare."
        return " ".join(linked)

    def methods(self) -> str:
        return (
            f"All {self.pairs:,} pairs of {self.pages:,} {'randomly drawn ' * self.sampled}pages "
            "were compared by the cosine of their TF-IDF vectors, the overlap of their link "
            "neighbourhoods and the distance between their topics (Menczer 2002). Tails were "
            "fitted by least squares on logarithms. Linked pairs were drawn as by Davison (2000)."
        )

    def tables(self) -> list[Table]:
        numbers = [Column(name, "number") for name in ("Mean similarity", "Low", "High")]
        kinds = [(k.kind, k.pairs, k.similarity, k.low, k.high) for k in self.pair_kinds]
        corner = f"{self.critical_distance:.2g}" if self.critical_distance else "unknown"
        fits = [(tail.threshold, tail.exponent, tail.scale, tail.base) for tail in self.tails]
        return [
            Table(
                "Similarity of pairs", [Column("Pair"), Column("Pairs", "count"), *numbers], kinds
            ),
            Table(
                "Tail fits",
                [Column(name, "number") for name in ("Overlap above λ", "α", "c", "ξ")],
                fits,
                "The chance that two pages share over λ of their neighbours is c ρ^-α beyond the "
                f"critical lexical distance ρ* = {corner}, and falls as ξ^-μ from the semantic "
                f"distance μ = {self.semantic_tail_from:g}.",
            ),
        ]

    def charts(self) -> list[Chart]:
        spread = [(one.low, one.high, one.share) for one in self.distances if one.high and one.low]
        starts = self.critical_distance or 0, self.semantic_tail_from
        kinds = [one for one in self.pair_kinds if one.similarity is not None]
        means = Series("Similarity", [one.similarity or 0 for one in kinds])
        bars = Bars(
            "How alike pairs of pages are",
            [one.kind for one in kinds],
            [means],
            "mean cosine similarity",
            shares=False,
        )
        return [bars, *figures(self.lexical, self.semantic, self.tails, starts, spread)]


def applies(runs: Sequence[RunData]) -> bool:
    rows = np.flatnonzero(runs[0].graph.fetched)
    if len(rows) not in _REPORTED_PAGES:
        return False
    return next(runs[0].documents(rows[:20]), None) is not None


def locality(
    run: RunData,
    *,
    pages: Annotated[int, "compare all pairs of at most this many, drawn at random"] = MOST_PAGES,
    random_seed: Annotated[int, "for the pages and linked pairs drawn"] = 0,
) -> Locality:
    """Menczer's (2002) measures. Neighbourhoods come from all the run's links, even in a sample."""
    if not 2 <= pages <= MOST_PAGES or random_seed < 0:
        raise UserError(f"give pages from 2 to {MOST_PAGES:,}, and a random seed of 0 or more")
    graph, random = run.graph, np.random.default_rng(random_seed)
    fetched = np.flatnonzero(graph.fetched)
    rows, vectors = pairs.text_vectors(run, np.sort(random.permutation(fetched)[:pages]))
    if len(rows) < 2:
        raise UserError(
            f"run {run.info.name} has the text of fewer than two pages: "
            "crawl further, with WEBSAMPLE_KEEP_HTML on"
        )
    counts = pairs.count_pairs(vectors, pairs.neighbourhoods(graph, rows), *_topics(run, rows))
    total = len(rows) * (len(rows) - 1) // 2

    middles = np.sqrt(pairs.EDGES[:-1] * pairs.EDGES[1:])
    lexical = tails.curves(counts.lexical[:-1], middles, pairs.THRESHOLDS)
    steps = np.arange(pairs.SEMANTIC_STEPS + 1) / pairs.SEMANTIC_STEPS
    semantic = tails.curves(counts.semantic[:-1], steps, pairs.THRESHOLDS)
    corner = tails.critical_distance(lexical)
    # A shallow taxonomy has next to nothing between 0.5 and 1.
    deep = sum(distance >= _SEMANTIC_TAIL for distance in semantic[0].distances) >= 3
    semantic_from = _SEMANTIC_TAIL if deep else 0.0
    fits = [
        Tail(
            by_words.threshold,
            *tails.power_tail(by_words, corner),
            *tails.exponential_tail(by_topic, semantic_from),
        )
        for by_words, by_topic in zip(lexical, semantic, strict=True)
    ]
    edges = [0.0, *pairs.EDGES[1:].tolist()]
    shares = (counts.lexical.sum(axis=1) / total).tolist()
    return Locality(
        pages=len(rows),
        pairs=total,
        sampled=len(fetched) > pages,
        critical_distance=corner,
        semantic_tail_from=semantic_from,
        tails=fits,
        pair_kinds=[
            PairKind("random", total, counts.mean_similarity),
            *linked_pairs(graph, rows, vectors, random),
        ],
        lexical=lexical,
        semantic=semantic,
        distances=list(map(DistanceBin, edges, [*edges[1:], None], shares)),
        warnings=_warnings(run, lexical, corner),
    )


def _topics(run: RunData, rows: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Each row's topic as an index, or -1, and the semantic distances between topics."""
    column = run.column("topic")
    pages = Counter(filter(None, column))
    index = {topic: number for number, topic in enumerate(pages)}
    distances = semantic_distances(list(pages), list(pages.values())) if pages else np.zeros((0, 0))
    return np.array([index.get(column[row], -1) for row in rows]), distances


def _warnings(run: RunData, lexical: list[Curve], corner: float | None) -> list[str]:
    graph, warnings = run.graph, []
    if corner is None:
        warnings.append("Too few pairs are neighbours to fit a tail. Crawl more pages.")
    elif corner == min(min(curve.distances, default=np.inf) for curve in lexical):
        warnings.append("No flat region was seen, so the critical distance is an upper bound.")
    if not graph.backlinks.ids.size and (~graph.barred & (graph.row_of < 0)).any():
        warnings.append(
            "The crawl is partial: neighbourhoods lack the links from pages that were not fetched, "
            "and the pairs describe the pages fetched, not the whole web."
        )
    return warnings
