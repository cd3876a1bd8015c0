"""The world's towns of 500 people or more, from GeoNames, and the names that they go by."""

import io
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from websample.places.names import name_key, name_words

ALIAS_WEIGHT = 0.05  # how much of its population a town brings to a name that is not its own
EARTH_RADIUS_KM = 6371
LARGE_CITY = 500_000
_SMALLEST = 300  # some towns are listed with no population
_FEDERAL = ("US", "CA", "AU", "GB")  # whose regions are named in English text without a town


@dataclass(frozen=True, slots=True)
class Place:
    id: int  # at GeoNames
    name: str
    region: str  # a US state's postal code; elsewhere a name
    country: str  # ISO 3166-1
    latitude: float
    longitude: float
    population: int
    row: int  # in the gazetteer

    def __str__(self) -> str:
        return ", ".join(filter(None, (self.name, self.region, self.country)))


@dataclass(frozen=True, slots=True, eq=False)
class Name:
    """A name, and the towns that go by it, most likely first."""

    key: str
    log_odds: float  # that it means a town, when capitalised and on its own
    rows: NDArray[Any]
    weights: NDArray[Any]  # populations, less for an alias


@dataclass(frozen=True, slots=True)
class Area:
    """What a word after a town's name may mean: `CA` is both California and Canada."""

    regions: frozenset[int]
    countries: frozenset[str]
    spelled_out: bool  # the full name of a country or of a state, clear even on its own

    def as_region(self) -> "Area":
        return Area(self.regions, frozenset(), self.spelled_out)

    def as_country(self) -> "Area":
        return Area(frozenset(), self.countries, self.spelled_out)


class Gazetteer:
    """Towns are rows of arrays. Objects are made only for the names and towns that are met."""

    def __init__(self, packed: bytes) -> None:
        arrays = np.load(io.BytesIO(packed))
        tables = orjson.loads(arrays["tables"].tobytes())
        self.ids: NDArray[np.int32] = arrays["ids"]
        self.latitudes: NDArray[Any] = arrays["latitudes"] / 1000
        self.longitudes: NDArray[Any] = arrays["longitudes"] / 1000
        self.populations: NDArray[np.int32] = arrays["populations"]
        self.regions: NDArray[np.int16] = arrays["regions"]
        self.counties: NDArray[np.int16] = arrays["counties"]
        self.county_numbers = {key: number for number, key in enumerate(tables["counties"]) if key}
        self.region_countries: list[str] = [region[0] for region in tables["regions"]]
        self.region_labels: list[str] = [
            code if country == "US" else name for country, code, name, _ in tables["regions"]
        ]
        self.languages: dict[str, str] = {code: row[0] for code, row in tables["countries"].items()}
        self.areas = _areas(tables["regions"], tables["countries"])
        self.other_keys = frozenset({*self.areas, *self.county_numbers})
        self.parts: dict[int, int] = dict(tables["parts"])  # a district's row to its city's
        self.largest_us: list[int] = tables["largest_us"]
        self.given_names = frozenset(tables["given_names"])
        self.family_names = frozenset(tables["family_names"])
        self.common_words = frozenset(tables["common_words"])
        self.area_starts = {key[:length] for key in self.areas for length in range(1, len(key) + 1)}
        keys = arrays["keys"].tobytes().decode().split("\n")
        self.keys: dict[str, int] = dict(zip(keys, range(len(keys)), strict=True))
        self._key_odds: NDArray[Any] = arrays["key_odds"] / 10
        self._names = arrays["names"]
        self._name_ends = np.flatnonzero(np.append(self._names, 10) == 10)
        self._key_starts = np.append(0, arrays["key_sizes"].cumsum())
        rows = arrays["key_row_steps"].cumsum()
        weights = np.maximum(self.populations[rows], _SMALLEST)
        weights = weights * np.where(arrays["key_aliases"], ALIAS_WEIGHT, 1)
        by_key = np.repeat(np.arange(len(keys)), arrays["key_sizes"])
        order = np.argsort(by_key * 1e9 - weights, kind="stable")
        self._key_rows, self._key_weights = rows[order], weights[order]
        self.name = lru_cache(maxsize=1 << 16)(self._name)
        self.within = lru_cache(maxsize=1 << 14)(self._within)
        self.place = lru_cache(maxsize=1 << 15)(self._place)

    def name_of(self, row: int) -> str:
        start = self._name_ends[row - 1] + 1 if row else 0
        return str(self._names[start : self._name_ends[row]].tobytes().decode())

    def log_odds(self, key: str) -> float:
        """`Name.log_odds`, for a key that is known."""
        return float(self._key_odds[self.keys[key]])

    def _place(self, row: int) -> Place:
        return Place(
            int(self.ids[row]),
            self.name_of(row),
            self.region_labels[self.regions[row]],
            self.region_countries[self.regions[row]],
            float(self.latitudes[row]),
            float(self.longitudes[row]),
            int(self.populations[row]),
            int(row),
        )

    def _name(self, key: str) -> Name | None:
        if (at := self.keys.get(key)) is None:
            return None
        span = slice(self._key_starts.item(at), self._key_starts.item(at + 1))
        return Name(key, self._key_odds.item(at), self._key_rows[span], self._key_weights[span])

    def area_alone(self, key: str) -> Area | None:
        """The state or country that a name means on its own, unless a large city has it too."""
        area = self.areas.get(key)
        if not area or not area.spelled_out:
            return None
        return None if (name := self.name(key)) and name.weights[0] > LARGE_CITY else area

    def may_split(self, name: Name, words: list[str]) -> bool:
        """`La Grange` may be LaGrange, but `A Very` is not Avery."""
        if len(words) == 1 or not self.common_words.issuperset(words):
            return True
        return len(name_words(self.name_of(name.rows[0]))) > 1

    def is_person(self, before: str, key: str, after: str) -> bool:
        """Whether a name is part of a person's, by the words beside it."""
        if key in self.given_names and after in self.family_names:
            return True
        return before in self.given_names and (key in self.family_names or key in self.given_names)

    def _within(self, name: Name, area: Area) -> Name | None:
        """The name, for its towns in the area only. A region counts for more than a country."""
        regions = self.regions[name.rows].tolist()
        factors = [
            1
            if region in area.regions
            else 0.05 * (self.region_countries[region] in area.countries)
            for region in regions
        ]
        if not any(factors):
            return None
        weights = name.weights * factors / max(factors)
        order = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
        return Name(name.key, name.log_odds, name.rows[order], weights[order])

    def rows_of(self, ids: NDArray[Any] | list[int]) -> NDArray[Any]:
        """The rows of GeoNames ids that it holds."""
        wanted = np.asarray(ids, np.int32)  # any other type would convert all of `self.ids`
        return np.asarray(self._by_id[self.ids.searchsorted(wanted, sorter=self._by_id)])

    def holds(self, place_id: int) -> bool:
        at = int(np.searchsorted(self.ids, np.int32(place_id % 2**31), sorter=self._by_id))
        return at < len(self.ids) and int(self.ids[self._by_id[at]]) == place_id

    @cached_property
    def _by_id(self) -> NDArray[Any]:
        return np.argsort(self.ids)

    @cached_property
    def points(self) -> NDArray[Any]:
        return in_space(self.latitudes, self.longitudes)

    def kilometres_from(self, rows: NDArray[Any] | int, latitude: float, longitude: float) -> Any:
        return np.linalg.norm(self.points[rows] - in_space(latitude, longitude), axis=-1)


@cache
def gazetteer() -> Gazetteer:
    return Gazetteer((files("websample.places") / "data/gazetteer.npz").read_bytes())


def in_space(latitudes: Any, longitudes: Any) -> NDArray[Any]:
    """In kilometres from the Earth's centre, where a chord is close enough to a distance."""
    north, east = np.radians(latitudes), np.radians(longitudes)
    axes = np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)
    return np.stack([EARTH_RADIUS_KM * axis for axis in axes], -1)


def _areas(regions: list[list[Any]], countries: dict[str, list[str]]) -> dict[str, Area]:
    in_regions: dict[str, set[int]] = defaultdict(set)
    in_countries: dict[str, set[str]] = defaultdict(set)
    clear = set()
    for number, (country, code, name, short_forms) in enumerate(regions):
        for form in [name, *short_forms, *([code] if country == "US" else [])]:
            in_regions[name_key(form)].add(number)
        if country in _FEDERAL:
            clear.add(name_key(name))
    for code, (_, long_code, *names) in countries.items():
        for form in code, long_code, *names:
            in_countries[name_key(form)].add(code)
        clear.update(map(name_key, names))
    return {
        key: Area(frozenset(in_regions[key]), frozenset(in_countries[key]), key in clear)
        for key in {*in_regions, *in_countries}
        if key
    }
