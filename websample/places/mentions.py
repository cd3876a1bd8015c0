"""Finding the names of towns in text, and judging whether they mean towns."""

import math
import re
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, compress
from typing import NamedTuple

from websample.places.gazetteer import LARGE_CITY, Area, Name, gazetteer
from websample.places.names import name_key

CERTAIN = 6.0  # as log odds
CAPITAL = "[A-ZÀ-ÖØ-ÞĀČĐĞİĶŁŌŘŚŞŠŻŽΆ-ΩЁ-Я]"
_TAIL = r"(?:\.[A-Z]\b\.?|[^\W\d_]*(?:['’][^\W\d_]+)?)"
_JOINT = (
    r"(?:(?: +|-)(?:(?:de|del|do|dos|da|du|des|di|am|an der|im|of|on|upon|sur|en|la|le|les)[ -])?"
    r"|(?:(?<=\b[SFMD][tTrs])|(?<=\bSte)|(?<=\bMrs))\. ?)"
)
_RUN = re.compile(rf"({CAPITAL}(?<!\w.){_TAIL}(?:{_JOINT}{CAPITAL}{_TAIL})*)(?!\w)")
_RUN_WORD = re.compile(r"(?:[A-Z]\.){2}|[^ .-]+")
_QUALIFIER = re.compile(
    rf"(\s*+[,(/|–-]\s*+|\s++(?:in )?)(?={CAPITAL})"
    rf"([A-Z]\.?[A-Z]\b|W\. ?Va\b|\w+(?: (?:of |and )?{CAPITAL}\w*){{0,3}})"
)
_POSSESSIVE = re.compile(r"['’][sS]$")
_LOCATIVE = re.compile(r"\b(?:(in|near|downtown)|(?i:in|near|at|from|to|of|serving|visit))\s+\Z")
_SPEAKS = re.compile(r",? (?:said|says|told|wrote|who|added|asked)\b")
_TITLES = {
    "mr", "mrs", "ms", "dr", "miss", "sir", "lord", "president", "senator", "judge", "mayor",
    "coach", "saint",
}  # fmt: skip
_FEATURES = {
    "saint", "street", "avenue", "ave", "road", "rd", "boulevard", "blvd", "drive", "dr",
    "lane", "way", "river", "ocean", "highway",
}  # fmt: skip
_WORDLIKE_CODES = {"in", "or", "me", "ok", "hi", "oh", "id", "on", "act", "co"}
_HOPELESS = -5.0  # log odds that only a state or a country after the name can make up for
_LONGEST_NAME = 5  # words


@dataclass(slots=True)
class Mention:
    start: int
    end: int
    name: Name  # only its towns in the state or country that follows, if one does
    log_odds: float
    qualified_to: int = 0  # where that state or country ends

    @property
    def chance(self) -> float:
        """That a town is meant."""
        return chance(self.log_odds)


@dataclass(slots=True)
class Scan:
    """A text's mentions, and the areas and US counties that it names."""

    mentions: list[Mention] = field(default_factory=list)
    areas: dict[Area, None] = field(default_factory=dict)
    counties: set[int] = field(default_factory=set)


class _Match(NamedTuple):
    start: int
    end: int
    name: Name | None
    area: Area | None
    county: int | None
    log_odds: float
    person: bool


def chance(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


def scan(text: str) -> Scan:
    """A line break parts two names, as between the items of a menu."""
    found, people, taken = Scan(), set(), 0
    parts = _RUN.split(text)  # runs, and the text between them
    matches, offsets = list(map(_matches, parts[1::2])), list(accumulate(map(len, parts)))[::2]
    for in_run, offset in compress(zip(matches, offsets, strict=False), matches):
        for start, end, name, area, county, log_odds, person in in_run:
            start, end = offset + start, offset + end
            if start < taken:
                continue
            if county:
                found.counties.add(county)
                continue
            if log_odds < _HOPELESS and not (person or area) and not _QUALIFIER.match(text, end):
                continue
            mention = name and mention_at(text, start, end, name, log_odds, found)
            if mention and mention.qualified_to:
                taken = mention.qualified_to
            elif area:
                found.areas[area] = None
                continue
            elif name and (person or _SPEAKS.match(text, end)):
                people.add(name.key)
                continue
            if mention and mention.log_odds >= _HOPELESS:
                found.mentions.append(mention)
    _keep_one_sense(found.mentions, people)
    return found


def mention_at(
    text: str, start: int, end: int, name: Name, log_odds: float, found: Scan
) -> Mention | None:
    """None if a state's code follows, and no town of that name is known there."""
    if after := _QUALIFIER.match(text, end):
        comma = "," in after[1]
        for length, area, short in _areas_at(after[2]):
            if (
                short
                and not comma
                and not _stands_as_code(text[start:end], after[2][:length], area)
            ):
                continue
            local = gazetteer().within(name, area)
            if local and not _is_list(name, local, after[2][:length]):
                found.areas[area] = None
                doubt = 0 if comma else min(0, log_odds)
                return Mention(start, end, local, CERTAIN + doubt, after.start(2) + length)
            if short and comma and area.regions and after[2][:length].isupper():
                return None
    if before := _LOCATIVE.search(text, max(0, start - 12), start):
        log_odds += 4 if before[1] else 2
    return Mention(start, end, name, log_odds)


def _stands_as_code(name: str, code: str, area: Area) -> bool:
    """`Portland OR` names a state, and `PORTLAND OR SALEM` does not."""
    return bool(area.regions) and not (name.isupper() and name_key(code) in _WORDLIKE_CODES)


def _is_list(name: Name, local: Name, qualifier: str) -> bool:
    """`Boston, New York` is two cities, although the state has a Boston."""
    city = gazetteer().name(name_key(qualifier))
    return bool(city and city.weights[0] > LARGE_CITY and local.weights[0] < name.weights[0] / 20)


@lru_cache(maxsize=1 << 15)
def _areas_at(text: str) -> list[tuple[int, Area, bool]]:
    """The areas that `text` may begin with, longest first: length, area, and if abbreviated."""
    words = text.split(" ")
    areas: list[tuple[int, Area, bool]] = []
    if name_key(words[0]) not in gazetteer().area_starts:
        return areas
    for count in range(len(words), 0, -1):
        written = " ".join(words[:count])
        key = name_key(written)
        area = gazetteer().areas.get(key)
        if not area or not written[0].isupper() or (count > 1 and len(key) < 4):
            continue
        if written.isupper() or len(key) > 2 or area.regions:
            areas.append((len(written), area, len(key) < 4 and not area.spelled_out))
    return areas


@lru_cache(maxsize=1 << 16)
def _matches(run: str) -> list[_Match]:
    """The longest names in a run of capitalised words."""
    known = gazetteer()
    towns, others = known.keys, known.other_keys
    if run.isalpha() and (key := name_key(run)) not in towns and key not in others:
        return []
    words = _RUN_WORD.findall(run)
    keys = list(map(name_key, words))
    possessives = "'" in run or "’" in run
    matches: list[_Match] = []
    first, starts = 0, None
    while first < len(words):
        joined = list(accumulate(keys[first : first + _LONGEST_NAME]))
        while joined:
            key, last = joined.pop(), first + len(joined)
            possessive = possessives and bool(_POSSESSIVE.search(words[last]))
            if not (key in towns or key in others or possessive):
                continue
            starts = starts or [word.start() for word in _RUN_WORD.finditer(run)]
            span = starts[first], starts[last] + len(words[last])
            if match := _match(words[first], keys, first, last, span, possessive):
                follows = matches and run[matches[-1].end : match.start] == " "
                if follows and match.name and match.log_odds > 0:
                    # Two towns in a row are a firm and its town: the Fontainebleau Miami Beach.
                    matches[-1] = matches[-1]._replace(log_odds=matches[-1].log_odds - 3)
                matches.append(match)
                first = last
                break
        first += 1
    return matches


def _match(
    word: str, keys: list[str], first: int, last: int, span: tuple[int, int], possessive: bool
) -> _Match | None:
    """What `keys[first : last + 1]` name. `word` is the first of them, as written."""
    known, own = gazetteer(), keys[first : last + 1]
    (start, end), key = span, "".join(own)
    if key in known.county_numbers:
        return _Match(start, end, None, None, known.county_numbers[key], 0, False)
    if not word[0].isupper():
        return None
    name = known.name(key)
    if possessive and not (name and "'" in known.name_of(name.rows[0])):
        key, end = key[:-1], end - 2
        name = known.name(key)
    area = known.area_alone(key) if key in known.areas else None
    if not name:
        return _Match(start, end, None, area, None, 0, False) if area else None
    if last > first and not known.may_split(name, own):
        return None
    before, after = keys[first - 1] if first else "", keys[last + 1] if last + 1 < len(keys) else ""
    person = first == last and (before in _TITLES or known.is_person(before, key, after))
    log_odds = name.log_odds - 8 * (after in _FEATURES) - 0.5 * bool(before or after)
    if len(key) < 4 and word.isupper() and name.weights[0] > LARGE_CITY:  # NYC, LA
        log_odds = max(log_odds, 1)
    return _Match(start, end, name, area, None, log_odds, person)


def _keep_one_sense(mentions: list[Mention], people: set[str]) -> None:
    """A name mostly keeps its meaning through a text."""
    qualified = {
        mention.name.key: mention.name for mention in mentions[::-1] if mention.qualified_to
    }
    for mention in mentions:
        if mention.qualified_to:
            qualified[mention.name.key] = mention.name
        elif mention.name.key in qualified:
            mention.name = qualified[mention.name.key]
            mention.log_odds += 3
        elif mention.name.key in people:
            mention.log_odds -= 3
