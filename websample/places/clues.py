"""What a fetched page tells a geographic crawl's planner."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from typing import Any, Literal

from websample.pages.anchors import CLOSE, EDGE, OPEN
from websample.pages.document import Document
from websample.places.classifier import NO_TOWN, TownClassifier
from websample.places.gazetteer import gazetteer
from websample.places.reading import PageReading
from websample.places.territory import ELSEWHERE, Territory
from websample.topics.words import words

Routing = Literal["combined", "url", "anchor", "content", "classifier", "ip", "hash"]

ANCHOR_REACH = 5  # words on either side of a link
_ANCHOR = re.compile(f"{OPEN}[^{OPEN}{CLOSE}]*")
_FAINT = 0.3
_CLASSIFIED_TEXT = 5000  # characters


@dataclass
class ClueFinder:
    """Finds only the clues that `routing` uses. Each names a town by its GeoNames id.

    Without `labelled`, the classifier learns from the pages that have an address, each after it has
    been classified, so it never judges a page that it was trained on.
    """

    routing: Routing
    territory: Territory
    labelled: TownClassifier | None = None

    def __post_init__(self) -> None:
        self._learner = TownClassifier()

    def clues(self, document: Document, reading: PageReading, server: int | None) -> dict[str, Any]:
        """`content`, `classifier` and `ip` are [town, strength]. `anchors` has [link's index, town,
        strength, words away, 1 if in another paragraph] for the links that have a place near."""
        found: dict[str, Any] = {}
        if self._uses("content") and reading.places:
            found["content"] = [reading.places[0][0].id, reading.places[0][1]]
        if self._uses("anchor") and reading.mentions:
            anchors = anchor_towns(reading)
            if any(self.territory.target(anchor[1]) != ELSEWHERE for anchor in anchors):
                found["anchors"] = anchors
        if self._uses("classifier"):
            town, probability = self._classify(document, reading)
            if town != NO_TOWN:
                found["classifier"] = [town, round(probability, 2)]
        if self._uses("ip") and server:
            found["ip"] = [server, 1]
        return found

    def _uses(self, routing: Routing) -> bool:
        return self.routing in (routing, "combined")

    def _classify(self, document: Document, reading: PageReading) -> tuple[int, float]:
        towns = {address.town.id for address in reading.addresses if address.town}
        if not (self.labelled or towns or self._learner.knows_a_town):
            return NO_TOWN, 1
        page = set(words(f"{document.title} {document.text[:_CLASSIFIED_TEXT]}"))
        if self.labelled:
            return self.labelled.classify(page)
        # From a few examples of a town, ordinary words would only teach it their topics.
        page -= gazetteer().common_words
        page.update(mention.name.key for mention in reading.mentions if mention.chance >= 0.5)
        verdict = self._learner.classify(page)
        self._learner.learn(page, towns.pop() if len(towns) == 1 else NO_TOWN)
        return verdict


def anchor_towns(reading: PageReading) -> list[list[Any]]:
    """For each link, the mention nearest to it. One inside another link belongs to that link."""
    text, marked, links = reading.text, reading.marked, reading.marked_links
    title_end = text.index("\n")
    mentions = [m for m in reading.mentions if m.start > title_end and m.chance >= _FAINT]
    starts = [mention.start for mention in mentions]
    spans = [anchor.span() for anchor in _ANCHOR.finditer(marked)]
    found = {}
    for index, (link, (start, end)) in enumerate(zip(links, spans, strict=False)):
        first, beyond = bisect_left(starts, start), bisect_left(starts, end)
        near = [(0, -mentions[at].log_odds, at) for at in range(first, beyond)]
        if not near:
            before = spans[index - 1][1] if index else 0
            after = spans[index + 1][0] if index + 1 < len(spans) else len(text)
            if beyond < len(starts) and starts[beyond] < after:
                near.append((*_distance(reading, end, starts[beyond]), beyond))
            if first and starts[first - 1] >= before:
                last = mentions[first - 1]
                near.append((*_distance(reading, last.qualified_to or last.end, start), first - 1))
        if near and (nearest := min(near))[0] <= ANCHOR_REACH:
            mention = mentions[nearest[2]]
            row, chance = reading.towns[mention.name][0]
            town, strength = int(gazetteer().ids[row]), round(mention.chance * chance, 2)
            found[link] = [link, town, strength, nearest[0], int(nearest[1] > 0)]
    return list(found.values())


def _distance(reading: PageReading, start: int, end: int) -> tuple[int, float]:
    """Words, from 1 so that a mention inside a link wins; and edges of paragraphs."""
    words = reading.text[start:end].split(maxsplit=ANCHOR_REACH)
    return 1 + len(words), reading.marked.count(EDGE, start, end)
