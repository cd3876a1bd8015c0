"""Cities that a text names without capitals, as in `plumbers in boston, ma`."""

import re
from collections import defaultdict
from functools import cache

import numpy as np

from websample.places.gazetteer import gazetteer
from websample.places.names import name_key

_LETTERS_ONLY = bytes(byte if bytes([byte]).isalpha() else ord(" ") for byte in range(256))
_SMALLEST, _LEAST_ODDS = 100_000, 0.5


def with_capitals(text: str) -> str:
    """Capitalises the names of large cities that mean little else, and keeps the text's length."""
    cities = _cities_by_word()
    words = text.encode(errors="replace").translate(_LETTERS_ONLY).split()
    for word in sorted(cities.keys() & words, key=lambda word: (-len(cities[word][0]), word)):
        for city in cities[word]:
            if city in text:
                alone = rf"{city}(?<![\w./@-]{city})(?![\w@/-]|\.\w)(, [a-z]{{2}}\b)?"
                text = re.sub(alone, _capitalised, text)
    return text


def _capitalised(match: re.Match[str]) -> str:
    known, code = gazetteer(), match[1] or ""
    city = match[0].removesuffix(code)
    name, state = known.name(name_key(city)), known.areas.get(code[2:])
    return city.title() + (code.upper() if name and state and known.within(name, state) else code)


@cache
def _cities_by_word() -> dict[bytes, list[str]]:
    """Each name is filed under its least common word."""
    known, cities = gazetteer(), defaultdict(list)
    large = np.flatnonzero(known.populations >= _SMALLEST).tolist()
    for city in sorted({known.name_of(row).lower() for row in large} | {"new york"}):
        words = city.split()
        plain = city.isascii() and all(map(str.isalpha, words))
        if plain and len(city) > 3 and known.log_odds(name_key(city)) >= _LEAST_ODDS:
            rarest = max(words, key=lambda word: (word not in known.common_words, len(word)))
            cities[rarest.encode()].append(city)
    return dict(cities)
