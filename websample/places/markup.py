"""Addresses in schema.org markup (JSON-LD, microdata and RDFa), in any country."""

import html
import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import orjson
from selectolax.lexbor import LexborHTMLParser, LexborNode

from websample.places.addresses import Address
from websample.places.gazetteer import Name, Place, gazetteer
from websample.places.names import name_key
from websample.places.resolve import Setting, in_setting

_PARTS = ("streetAddress", "addressLocality", "addressRegion", "postalCode", "addressCountry")
_MARKED = ", ".join(
    f'[itemprop~="{part}"], [property="{part}"], [property$=":{part}"]'
    for part in (*_PARTS, "latitude", "longitude")
)
_PART = re.compile("|".join((*_PARTS, "latitude", "longitude")))
_NEAR_KM = 50
_LONGEST_PART = 200


def markup_addresses(tree: LexborHTMLParser, source: str, setting: Setting) -> list[Address]:
    """`source` is the page's HTML, which shows cheaply whether there is anything to find."""
    if "addressLocality" not in source and '"address"' not in source:
        return []
    found = (_address(parts, setting) for parts in (*_json_ld(tree), *_attributes(tree)))
    return [address for address in found if address]


def _json_ld(tree: LexborHTMLParser) -> Iterator[Mapping[str, Any]]:
    for script in tree.css('script[type="application/ld+json"]'):
        try:
            content = orjson.loads(script.text().replace("\n", " "))
        except orjson.JSONDecodeError:
            continue
        waiting: list[tuple[Any, dict[str, Any]]] = [(content, {})]
        while waiting:
            value, geo = waiting.pop()
            if isinstance(value, list):
                waiting += [(item, geo if len(value) == 1 else {}) for item in reversed(value)]
            elif isinstance(value, dict):
                own = value["geo"] if isinstance(value.get("geo"), dict) else value
                point = {axis: own[axis] for axis in ("latitude", "longitude") if axis in own}
                if "addressLocality" in value:
                    yield geo | point | value
                elif isinstance(value.get("address"), str):
                    yield point | _parts_of_line(value["address"])
                waiting += [
                    (item, point if key == "address" else {})
                    for key, item in reversed(value.items())
                ]


def _parts_of_line(line: str) -> dict[str, str]:
    """schema.org allows an address as one text. Its town is the last part that names one."""
    known, pieces = gazetteer(), [piece.strip() for piece in line[:_LONGEST_PART].split(",")]
    parts = {}
    for index in range(len(pieces) - 1, 0, -1):
        codes = re.findall(r"\S*\d\S*", pieces[index])
        words = re.sub(r"\S*\d\S*", "", pieces[index]).strip()
        if codes:
            parts["postalCode"] = " ".join(codes)
        area = known.areas.get(name_key(words))
        if area and index > 1 and "addressRegion" not in parts:
            is_country = area.countries and (area.spelled_out or not area.regions)
            parts["addressCountry" if is_country else "addressRegion"] = words
        elif known.name(name_key(words)):
            return parts | {"addressLocality": words, "streetAddress": ", ".join(pieces[:index])}
    return {}


def _attributes(tree: LexborHTMLParser) -> Iterator[Mapping[str, Any]]:
    """A part that comes again, or that stands in another item, begins the next address."""
    parts: dict[str, str] = {}
    item = None
    for node in tree.css(_MARKED):
        attributes = node.attributes
        part = _PART.search(f"{attributes.get('itemprop')} {attributes.get('property')}")
        if not part:
            continue
        scope = _scope(node) if part[0] in _PARTS[:4] else item
        if part[0] in parts or (item and scope != item):
            yield parts
            parts = {}
        parts[part[0]], item = attributes.get("content") or node.text(separator=" "), scope
    yield parts


def _scope(node: LexborNode) -> int | None:
    while (parent := node.parent) and parent.is_element_node:
        node = parent
        if "itemscope" in node.attributes or "typeof" in node.attributes:
            return node.mem_id
    return None


def _address(parts: Mapping[str, Any], setting: Setting) -> Address | None:
    street, city, region, postcode, country = (_text(parts.get(part)) for part in _PARTS)
    if not city or not (street or postcode):
        return None
    point = _point(parts)
    town = town_named(city, region, country, point, setting)
    if town:
        country = town.country
        region = town.region if country == "US" else region or town.region
    return Address(street, city, region, postcode, country, "markup", town, point)


def town_named(
    city: str, region: str, country: str, point: tuple[float, float] | None, setting: Setting
) -> Place | None:
    known = gazetteer()
    city, _, qualifier = city.partition(",")
    name: Name | None = known.name(name_key(city))
    nation, state = (
        known.areas.get(name_key(country)),
        known.areas.get(name_key(region or qualifier)),
    )
    if name and nation and nation.countries:
        name = known.within(name, nation.as_country())
    if name and state:  # elsewhere, regions go by too many names for a mismatch to mean much
        binding = not nation or "US" in nation.countries
        name = known.within(name, state) or (None if binding and len(region) == 2 else name)
    if not name:
        return None
    best = int(np.argmax(in_setting(name, setting)))
    if point and (distances := known.kilometres_from(name.rows, *point)).min() < _NEAR_KM:
        best = int(distances.argmin())
    return known.place(int(name.rows[best]))


def _text(value: Any) -> str:
    if isinstance(value, dict):  # such as a Country
        value = value.get("name") or value.get("@value")
    pieces = value if isinstance(value, list) else [value]
    text = ", ".join(str(piece) for piece in pieces if isinstance(piece, str | int))
    return " ".join(html.unescape(text).split())[:_LONGEST_PART].strip(", ")


def _point(parts: Mapping[str, Any]) -> tuple[float, float] | None:
    try:
        latitude, longitude = float(parts["latitude"]), float(parts["longitude"])
    except (KeyError, TypeError, ValueError):
        return None
    possible = abs(latitude) <= 90 and abs(longitude) <= 180 and (latitude or longitude)
    return (latitude, longitude) if possible else None
