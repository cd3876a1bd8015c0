"""Which of its towns a name means, by size and by the other places in the same text."""

import math
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from websample.places.gazetteer import LARGE_CITY, Name, gazetteer
from websample.places.mentions import Scan, chance

Towns = list[tuple[int, float]]  # rows of the gazetteer with their chances, best first

# How many times likelier each clue makes a town.
_NAMED_REGION, _NAMED_COUNTRY, _NAMED_COUNTY = 60.0, 20.0, 300.0
_PAGE_LANGUAGE, _PAGE_COUNTRY = 20.0, 100.0
_ENGLISH_IS_AMERICAN = 4.0  # on a host without a national suffix
_NEIGHBOUR, _SAME_REGION = 2000.0, 15.0
_NEIGHBOUR_KM = 80.0
_UNLIKELY = -2.0  # log odds under which a name is not worth weighing
_WITNESSES = 24  # bounds the cost on a page that lists many places


@dataclass(frozen=True, slots=True)
class Setting:
    """What is known of a text besides its words."""

    language: str = ""
    country: str = ""


def resolve(found: Scan, setting: Setting) -> dict[Name, Towns]:
    """The likely towns for each name that is mentioned."""
    belief: dict[Name, float] = {}
    for mention in found.mentions:
        if mention.log_odds > belief.get(mention.name, -math.inf):
            belief[mention.name] = mention.log_odds
    towns = {name: [(name.rows.item(0), 1.0)] for name in belief}
    belief = {name: chance(odds) for name, odds in belief.items() if odds > _UNLIKELY}
    if all(len(name.rows) == 1 for name in belief):
        return towns
    known, regions = gazetteer(), _region_factors(found, setting)
    sizes = np.array([len(name.rows) for name in belief])
    starts, owners = sizes.cumsum() - sizes, np.repeat(np.arange(len(sizes)), sizes)
    rows = np.concatenate([name.rows for name in belief])
    weights = np.concatenate([name.weights for name in belief])
    scores = weights * regions[known.regions[rows]]
    # Piqua was once Washington, but nobody means it by that name.
    by_alias = (weights < known.populations[rows]) & (weights < LARGE_CITY)
    scores[by_alias & (weights[starts] > LARGE_CITY)[owners]] = 0
    for county in found.counties:
        scores[known.counties[rows] == county] *= _NAMED_COUNTY
    if len(belief) > 1:
        scores *= _support(rows, scores, starts, owners, np.array(list(belief.values())))
    chances = scores / np.add.reduceat(scores, starts)[owners]
    likely = np.flatnonzero(chances > 0.02)
    likely = likely[np.argsort(-chances[likely], kind="stable")]
    names, weighed = list(belief), dict[Name, Towns]()
    for owner, row, share in zip(
        *(a[likely].tolist() for a in (owners, rows, chances)), strict=True
    ):
        weighed.setdefault(names[owner], []).append((row, share))
    return towns | weighed


def in_setting(name: Name, setting: Setting) -> NDArray[Any]:
    """The weights of a name's towns, given no other clue."""
    return np.asarray(name.weights * _setting_factors(setting)[gazetteer().regions[name.rows]])


def _support(
    rows: NDArray[Any],
    scores: NDArray[Any],
    starts: NDArray[Any],
    owners: NDArray[Any],
    belief: NDArray[Any],
) -> NDArray[Any]:
    """Each other name is a witness for the towns that lie near its own."""
    known = gazetteer()
    flattened = np.sqrt(scores)  # a witness may itself mean one of its smaller towns
    flattened /= np.add.reduceat(flattened, starts)[owners]
    called = np.zeros(len(belief), bool)
    called[np.argsort(-belief, kind="stable")[:_WITNESSES]] = True
    witness = np.flatnonzero(called[owners] & (flattened >= 0.02))
    if not len(witness):
        return np.ones(len(rows))
    points, regions = known.points[rows], known.regions[rows]
    squared = 2 * (points[0] @ points[0] - points @ points[witness].T)
    closeness = _NEIGHBOUR / (1 + (squared / _NEIGHBOUR_KM**2) ** 2)
    closeness += _SAME_REGION * (regions[:, None] == regions[witness])
    closeness *= flattened[witness] * (owners[:, None] != owners[witness])
    speakers, firsts = np.unique(owners[witness], return_index=True)
    evidence = np.log1p(np.add.reduceat(closeness, firsts, axis=1) * belief[speakers])
    # Neighbours' testimony is far from independent, so the tenth adds less than the second.
    strongest = evidence.max(axis=1)
    return np.asarray(np.exp(strongest + 2 * np.log1p(evidence.sum(axis=1) - strongest)))


def _region_factors(found: Scan, setting: Setting) -> NDArray[Any]:
    factors = _setting_factors(setting).copy()
    factors[list({region for area in found.areas for region in area.regions})] *= _NAMED_REGION
    countries = {country for area in found.areas if area.spelled_out for country in area.countries}
    factors[[region for country in countries for region in _regions_of(country)]] *= _NAMED_COUNTRY
    return factors


@lru_cache(maxsize=256)
def _setting_factors(setting: Setting) -> NDArray[Any]:
    known = gazetteer()
    spoken = [
        known.languages.get(country) == setting.language for country in known.region_countries
    ]
    factors = np.where(spoken, _PAGE_LANGUAGE if setting.language else 1.0, 1.0)
    if _regions_of(setting.country):
        factors[_regions_of(setting.country)] *= _PAGE_COUNTRY
    elif setting.language == "en":
        factors[_regions_of("US")] *= _ENGLISH_IS_AMERICAN
    return factors


def _regions_of(country: str) -> list[int]:
    return _regions_by_country().get(country, [])


@cache
def _regions_by_country() -> dict[str, list[int]]:
    regions: dict[str, list[int]] = {}
    for region, country in enumerate(gazetteer().region_countries):
        regions.setdefault(country, []).append(region)
    return regions
