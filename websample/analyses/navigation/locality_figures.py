"""Figures 1, 2 and 4 of Menczer (2002), with their insets."""

import math
from dataclasses import dataclass

from websample.analyses.navigation.tails import Curve
from websample.analyses.result import Chart, Lines, Series

_DRAWN = (0.0, 0.1, 0.3, 0.5)


@dataclass(frozen=True)
class Tail:
    """Pr(λ|ρ) = scale × ρ^-exponent, and Pr(λ|μ) = semantic_scale × base^-μ."""

    threshold: float  # λ
    exponent: float | None  # α
    scale: float | None
    base: float | None  # ξ
    semantic_scale: float | None


def figures(
    lexical: list[Curve],
    semantic: list[Curve],
    tails: list[Tail],
    starts: tuple[float, float],
    spread: list[tuple[float, float, float]],
) -> list[Chart]:
    """`starts` are ρ* and μ*; `spread` holds each bin of ρ with its share of pairs."""
    by_words, by_topic = [], []
    for words, topic, tail in zip(lexical, semantic, tails, strict=True):
        if tail.threshold not in _DRAWN:
            continue
        name = f"λ = {tail.threshold:.1f}"
        by_words.append(Series(name, words.probabilities, words.distances, style="points"))
        by_topic.append(Series(name, topic.probabilities, topic.distances, style="points"))
        if tail.exponent is not None and tail.scale:
            x = [distance for distance in words.distances if distance >= starts[0]]
            y = [tail.scale * distance**-tail.exponent for distance in x]
            by_words.append(Series(f"{name}, fit", y, x, style="dashed"))
        if tail.base and tail.semantic_scale:
            x = [distance for distance in topic.distances if distance >= starts[1]]
            y = [tail.semantic_scale * tail.base**-distance for distance in x]
            by_topic.append(Series(f"{name}, fit", y, x, style="dashed"))
    density = [
        (math.sqrt(low * high), share / (high - low)) for low, high, share in spread if share
    ]
    exponents = [(tail.threshold, tail.exponent) for tail in tails if tail.exponent is not None]
    bases = [(tail.threshold, tail.base) for tail in tails if tail.base]
    rho, mu, overlap = (
        "distance in wording, ρ",
        "distance in topic, μ",
        "share of neighbours in common, λ",
    )
    charts = [
        Lines(
            "Neighbours by lexical distance",
            _drawn(by_words),
            rho,
            "chance of being neighbours, Pr(λ|ρ)",
            True,
            True,
        ),
        Lines("Exponent of the lexical tail", _line("α", exponents), overlap, "exponent α(λ)"),
        Lines(
            "Lexical distances", _line("Pairs", density), rho, "density of pairs, Pr(ρ)", True, True
        ),
        Lines(
            "Neighbours by semantic distance",
            _drawn(by_topic),
            mu,
            "chance of being neighbours, Pr(λ|μ)",
            log_y=True,
        ),
        Lines("Base of the semantic tail", _line("ξ", bases), overlap, "base ξ(λ)", log_y=True),
    ]
    return [chart for chart in charts if chart.series]


def _line(name: str, points: list[tuple[float, float]]) -> list[Series]:
    return _drawn([Series(name, [y for _, y in points], [x for x, _ in points])])


def _drawn(series: list[Series]) -> list[Series]:
    return [one for one in series if len(one.y) > 1]
