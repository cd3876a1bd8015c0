"""A geographic crawl's places and addresses as flat rows, and rows as GeoJSON."""

from collections.abc import Iterable, Iterator
from typing import Any

import orjson

from websample.analyses.data import RunData
from websample.errors import UserError

Row = dict[str, Any]

PLACE_COLUMNS = ["url", "title", "rank", "name", "region", "country", "latitude", "longitude"]
PLACE_COLUMNS += ["score", "geonames_id"]
ADDRESS_COLUMNS = ["text", "street", "city", "region", "postcode", "country", "latitude"]
ADDRESS_COLUMNS += ["longitude", "located_by", "source", "geonames_id", "pages", "url", "title"]


def place_rows(run: RunData) -> Iterator[Row]:
    """One for each place of each page. Rank 1 is the place that the page is most about."""
    return (
        {name: (place | page | {"rank": rank})[name] for name in PLACE_COLUMNS}
        for page, places in _pages_with(run, "places")
        for rank, place in enumerate(places, 1)
    )


def address_rows(run: RunData) -> Iterator[Row]:
    """Each address once, with how many pages have it, and the first of them."""
    rows: dict[str, Row] = {}
    for page, addresses in _pages_with(run, "addresses"):
        for address in addresses:
            row = rows.setdefault(address["key"], address | page | {"pages": 0})
            row["pages"] += 1
            if _fullness(address) > _fullness(row):
                row |= address | page
    return ({name: row[name] for name in ADDRESS_COLUMNS} for row in rows.values())


def geojson(rows: Iterable[Row]) -> Iterator[str]:
    """The text of a FeatureCollection (RFC 7946). A row without coordinates has no geometry."""
    yield '{"type":"FeatureCollection","features":['
    for index, row in enumerate(rows):
        properties = dict(row)
        point = [properties.pop("longitude", None), properties.pop("latitude", None)]
        geometry = None if None in point else {"type": "Point", "coordinates": point}
        feature = {"type": "Feature", "geometry": geometry, "properties": properties}
        yield (",\n" if index else "\n") + orjson.dumps(feature).decode()
    yield "\n]}\n"


def _fullness(address: Row) -> tuple[bool, bool]:
    return address["located_by"] == "markup", bool(address["postcode"])


def _pages_with(run: RunData, field: str) -> list[tuple[Row, list[Row]]]:
    if run.info.spider != "geo_crawl":
        raise UserError(f"{run.info.name} has no {field}: only a run of geo_crawl finds them")
    columns = zip(run.graph.pages.tolist(), run.column("title"), run.column(field), strict=True)
    return [
        ({"url": run.graph.urls[page], "title": title}, found)
        for page, title, found in columns
        if found
    ]
