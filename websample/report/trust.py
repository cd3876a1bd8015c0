"""How far to trust a run's answer: one point for each source of error."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from websample.analyses.data import RunData
from websample.analyses.outcomes import Outcomes, counted
from websample.analyses.result import Result
from websample.analyses.topics import TopicShares
from websample.report.formats import percent
from websample.report.population import find_population
from websample.report.spiders import ending, is_finished, kind_of

WIDE_MARGIN = 0.1
MUCH_MISSING = 0.1
LOW_ACCURACY = 0.7


@dataclass(frozen=True)
class Point:
    subject: str
    text: str
    caution: bool


def trust_points(run: RunData, results: Mapping[str, Result]) -> list[Point]:
    """Cautions first. `results` are the run's own, by analysis."""
    points = [
        *_completion(run),
        *_warnings(run, results),
        *_chance(run, results.get("topics")),
        *_missing(results.get("outcomes"), results.get("topics")),
        *_classifier(run),
    ]
    return sorted(points, key=lambda point: not point.caution)


def _completion(run: RunData) -> Iterator[Point]:
    if not is_finished(run.info):
        yield Point("Unfinished", f"The run {ending(run.info)}.", caution=True)


def _warnings(run: RunData, results: Mapping[str, Result]) -> Iterator[Point]:
    names = [name for name in (*kind_of(run.info).leads, "convergence") if name in results]
    for warning in dict.fromkeys(text for name in names for text in results[name].warnings):
        yield Point("", warning, caution=True)


def _chance(run: RunData, topics: Result | None) -> Iterator[Point]:
    population = find_population(run)
    if population and population.census:
        text = "None: every page that could be reached was tried."
        yield Point("Sampling error", text, caution=False)
    elif population and population.design != "no sample" and isinstance(topics, TopicShares):
        margin = max(max(row.high - row.share, row.share - row.low) for row in topics.topics)
        text = (
            f"With {counted(population.pages_fetched, 'page')} read, each topic's share is within"
            f" {100 * margin:.1f} percentage points, at 95% confidence."
        )
        yield Point("Sampling error", text, caution=margin > WIDE_MARGIN)


def _missing(outcomes: Result | None, topics: Result | None) -> Iterator[Point]:
    if not isinstance(outcomes, Outcomes) or not outcomes.fetched:
        return
    parts = []
    if outcomes.non_response:
        parts.append(f"{counted(outcomes.non_response, 'URL')} could not be read")
    if outcomes.without_topic:
        parts.append(f"{counted(outcomes.without_topic, 'page')} got no topic")
    if not parts:
        yield Point("Missing pages", "None was refused, blocked or unreadable.", caution=False)
        return
    missing = outcomes.non_response + outcomes.without_topic
    share = missing / (outcomes.non_response + outcomes.fetched)
    effect = f": {percent(share)} of the pages tried"
    if isinstance(topics, TopicShares):
        share = topics.population.non_response
        effect = f", which could move a topic's share by up to {100 * share:.1f} points"
    yield Point("Missing pages", f"{' and '.join(parts)}{effect}.", caution=share > MUCH_MISSING)


def _classifier(run: RunData) -> Iterator[Point]:
    if not (card := run.info.model):
        return
    if not card.identity:  # no model, but labels that the user gave
        yield Point("Topics", f"They come from {card.name}.", caution=False)
        return
    accuracy = card.details.get("accuracy", [])[: card.shown_levels]
    if not accuracy:
        text = f"The accuracy of “{card.name}” was not measured. Intervals leave out its mistakes."
        yield Point("Topic model", text, caution=True)
        return
    deeper = f" ({accuracy[-1]:.0%} for subtopics)" if len(accuracy) > 1 else ""
    text = (
        f"“{card.name}” got {accuracy[0]:.0%} of its test pages right{deeper}, and may do worse"
        " here. Intervals leave out its mistakes."
    )
    yield Point("Topic model", text, caution=accuracy[0] < LOW_ACCURACY)
