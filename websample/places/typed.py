"""Places as people type them."""

import difflib
import re
from dataclasses import dataclass

import numpy as np

from websample.errors import UserError
from websample.files.lists import names_file, read_lines
from websample.files.tables import NoHeader, read_table
from websample.places.gazetteer import Name, Place, gazetteer
from websample.places.names import name_key, name_words, spelled_out

MAX_PLACES = 100_000
_LONGEST = 200  # characters
_GEONAMES_ID = re.compile(r"geonames: ?([0-9]{1,9})", re.IGNORECASE)
_COLUMNS = {
    "city": ("place", "places", "name", "town", "cities", "city name", "location"),
    "state": ("region", "province", "state code", "state id", "st"),
    "country": ("country code",),
}


@dataclass(frozen=True)
class Choice:
    typed: str
    place: Place
    runner_up: Place | None = None  # the next largest that fits what was typed

    @property
    def note(self) -> str:
        """Which place was taken, if there was doubt."""
        if not self.runner_up:
            return ""
        return f"{self.typed!r} was taken as {self.place}, rather than {self.runner_up}"


def read_places(argument: str | None) -> list[Choice]:
    """Names parted by semicolons, or a file of them. None means the 100 largest US cities."""
    if argument is None:
        return [Choice(str(city), city) for city in map(gazetteer().place, gazetteer().largest_us)]
    typed = _file_names(argument) if names_file(argument) else re.split(r"[;\n]", argument)
    names = list(dict.fromkeys(name.strip() for name in typed if name.strip()))
    if not 0 < len(names) <= MAX_PLACES:
        raise UserError(f"places has {len(names):,} names: give 1 to {MAX_PLACES:,}")
    choices: dict[int, Choice] = {}
    for choice in map(find_place, names):
        choices.setdefault(choice.place.id, choice)
    return list(choices.values())


def find_place(typed: str) -> Choice:
    """A town, then perhaps its region and its country. Of those that fit, the largest is taken."""
    known, text = gazetteer(), typed[:_LONGEST]
    if (number := _GEONAMES_ID.fullmatch(text)) and known.holds(int(number[1])):
        return Choice(typed, known.place(int(known.rows_of([int(number[1])])[0])))
    if known.area_alone(name_key(text)):
        raise UserError(f"{text!r} is a state or a country. Name towns, as in 'Portland, ME'")
    words = name_words(text)
    ends = [len(name_words(text.partition(",")[0]))] if "," in text else range(len(words), 0, -1)
    unplaced = None
    for end in ends:
        name = known.name("".join(map(spelled_out, words[:end])))
        if name and (local := _narrowed(name, words[end:])):
            first, second = known.place(int(local.rows[0])), local.rows[1:2].tolist()
            rival = known.place(second[0]) if second else None
            doubt = rival and local.weights[1] > local.weights[0] / 200 and str(rival) != str(first)
            return Choice(typed, first, rival if doubt else None)
        unplaced = unplaced or name
    raise UserError(f"no town is known as {text!r}. {_advice(text, words, unplaced)}")


def _narrowed(name: Name, words: list[str]) -> Name | None:
    """The name's towns in all the areas that `words` spell. A ZIP code is passed over."""
    if not words or (words[0].isdigit() and len(words[0]) == 5):
        return _narrowed(name, words[1:]) if words else name
    known = gazetteer()
    for end in range(len(words), 0, -1):
        area = known.areas.get("".join(map(spelled_out, words[:end])))
        local = area and known.within(name, area)
        if local and (narrowest := _narrowed(local, words[end:])):
            return narrowest
    return None


def _advice(text: str, words: list[str], name: Name | None) -> str:
    known = gazetteer()
    later = (
        known.name(name_key(part))
        for part in text.split(",")[1:]
        if name_key(part) not in known.areas
    )
    if name and any(other and other.weights[0] > 50_000 for other in later):
        return "Part places with semicolons, as in 'Boston, MA; Houston, TX'"
    rows = name.rows[:3].tolist() if name and "," in text else _spelled_alike(text, words)
    if not rows:
        return "Check its spelling, or name a town of 500 people or more near it"
    return f"Did you mean {' or '.join(repr(str(known.place(row))) for row in rows)}?"


def _spelled_alike(text: str, words: list[str]) -> list[int]:
    known, scores = gazetteer(), dict[int, float]()
    named = len(name_words(text.partition(",")[0]))
    for end in range(named, max(0, named - 3), -1):
        key = "".join(map(spelled_out, words[:end]))
        similar = [k for k in known.keys if k[0] == key[0] and abs(len(k) - len(key)) < 3]
        for other in difflib.get_close_matches(key, similar, 30, 0.75):
            name = known.name(other)
            local = name and _narrowed(name, words[end:])
            if best := local or name:
                likeness = difflib.SequenceMatcher(None, key, other).ratio()
                score = likeness + 0.05 * np.log10(best.weights[0]) + 0.3 * bool(local)
                scores[int(best.rows[0])] = max(score, scores.get(int(best.rows[0]), 0))
    return sorted(scores, key=scores.__getitem__, reverse=True)[:3]


def _file_names(path: str) -> list[str]:
    """A table with a column of towns, and perhaps of states and countries; or one place a line."""
    try:
        rows = list(read_table(path, "city", optional=["state", "country"], aliases=_COLUMNS))
    except NoHeader:
        lines = (re.sub(r'\s#.*|"', "", line) for line in read_lines(path))
        # A semicolon parts two places, unless it stands where a comma would.
        return [
            re.sub(r"[\t;]", ",", name)
            for line in lines
            for name in (line.split(";") if "," in line else [line])
        ]
    return [", ".join(filter(None, row.values())) for row in rows]
