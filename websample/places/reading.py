"""The places that a page is about, and the addresses on it."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from websample.pages.anchors import CLOSE, EDGE, OPEN, marked_text
from websample.pages.document import Document
from websample.pages.urls import hostname_of
from websample.places.addresses import Address, text_addresses
from websample.places.gazetteer import Name, Place, gazetteer
from websample.places.lower_case import with_capitals
from websample.places.markup import markup_addresses
from websample.places.mentions import Mention, scan
from websample.places.names import name_key
from websample.places.resolve import Setting, Towns, resolve

ABOUT = 0.3  # the score from which a page counts as about its best place
MOST_PLACES, MOST_ADDRESSES = 20, 500
_LONGEST_TEXT = 500_000  # characters; beyond it, only a page's start and end are read
_BREAK = "\ufdd3"  # a noncharacter, which no page holds
_TITLE_WEIGHT, _ADDRESS_WEIGHT = 3.0, 3.0
_FAINT = 0.4  # less evidence than this, where a sure mention is 1, is not reported
# Country suffixes that are sold for their letters.
_NOT_NATIONAL = {"ai", "cc", "co", "fm", "gg", "io", "ly", "me", "sh", "to", "tv", "ws"}


@dataclass(frozen=True, slots=True)
class PageReading:
    places: list[tuple[Place, float]]  # best first, with scores from 0 to 1
    addresses: list[Address]
    mentions: list[Mention]
    towns: dict[Name, Towns]
    text: str  # which the mentions point into
    marked: str  # the same, with `marked_text`'s marks
    marked_links: list[int]

    def fields(self) -> dict[str, list[dict[str, Any]]]:
        """As a stored page holds them."""
        return {
            "places": [_place_fields(place, score) for place, score in self.places],
            "addresses": [_address_fields(address) for address in self.addresses],
        }


def read_page(document: Document, language: str | None = None) -> PageReading:
    """Reads menus and footers too, since that is where addresses stand."""
    suffix = hostname_of(document.url).rpartition(".")[2].replace("uk", "gb")
    setting = Setting(language or "", "" if suffix in _NOT_NATIONAL else suffix.upper())
    in_markup = markup_addresses(document.tree, document.html, setting)
    marked, links = marked_text(document, _BREAK)
    marked = f"{document.title}{_BREAK}{marked}"
    if len(marked) > _LONGEST_TEXT:  # the end is kept for its address, but its links are not
        ending = marked[-_LONGEST_TEXT // 10 :].replace(OPEN, _BREAK)
        marked = f"{marked[:_LONGEST_TEXT]}{CLOSE}{ending}"
    text = with_capitals(_plain(marked))
    found = scan(text)
    addresses = _distinct([*in_markup, *text_addresses(text, found.mentions)])[:MOST_ADDRESSES]
    towns = resolve(found, setting)
    by_name: dict[Name, float] = defaultdict(float)
    for mention in found.mentions:
        by_name[mention.name] += mention.chance * (
            _TITLE_WEIGHT if mention.end <= len(document.title) else 1
        )
    evidence: dict[int, float] = defaultdict(float)
    for name, weight in by_name.items():
        for row, chance in towns[name]:
            evidence[row] += weight * chance
    for address in addresses:
        if address.town:
            evidence[address.town.row] += _ADDRESS_WEIGHT
    return PageReading(_scored(evidence), addresses, found.mentions, towns, text, marked, links)


def _plain(marked: str) -> str:
    """The same length of text, with a line break wherever a tag stood and nowhere else."""
    for space in "\n\r\t\xa0":
        marked = marked.replace(space, " ")
    for mark in OPEN, CLOSE, EDGE, _BREAK:
        marked = marked.replace(mark, "\n")
    return marked


def _scored(evidence: dict[int, float]) -> list[tuple[Place, float]]:
    """One sure mention scores 0.5. More raise the score, and other places lower it."""
    total = sum(evidence.values())
    best = sorted(evidence.items(), key=lambda pair: -pair[1])[:MOST_PLACES]
    return [
        (
            gazetteer().place(row),
            round(weight / (weight + 1 + math.sqrt(max(total - weight, 0))), 3),
        )
        for row, weight in best
        if weight >= _FAINT
    ]


def _distinct(addresses: list[Address]) -> list[Address]:
    """Markup repeats the text, and a footer the body. The fullest copy of each is kept."""
    kept: dict[str, Address] = {}
    for address in addresses:
        key = address.key
        if key not in kept or (address.postcode and not kept[key].postcode):
            kept[key] = address
    with_street = {(name_key(a.city), a.postcode[:5]) for a in kept.values() if a.street}
    return [
        address
        for address in kept.values()
        if address.street or (name_key(address.city), address.postcode[:5]) not in with_street
    ]


def _place_fields(place: Place, score: float) -> dict[str, Any]:
    return {
        "name": place.name,
        "region": place.region,
        "country": place.country,
        "latitude": place.latitude,
        "longitude": place.longitude,
        "score": score,
        "geonames_id": place.id,
    }


def _address_fields(address: Address) -> dict[str, Any]:
    town = address.town
    latitude, longitude = address.point or (
        (town.latitude, town.longitude) if town else (None, None)
    )
    return {
        "text": str(address),
        "street": address.street,
        "city": address.city,
        "region": address.region,
        "postcode": address.postcode,
        "country": address.country,
        "latitude": latitude,
        "longitude": longitude,
        "located_by": "markup" if address.point else "town" if town else None,
        "source": address.source,
        "geonames_id": town.id if town else None,
        "key": address.key,
    }
