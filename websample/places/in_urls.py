"""Towns named in a URL, where words are run together and nothing is capitalised."""

import re
from functools import lru_cache
from urllib.parse import unquote

from websample.places.gazetteer import Name, gazetteer
from websample.places.mentions import CERTAIN, chance
from websample.places.names import name_words, spelled_out

_DIGITS = re.compile(r"\d+")
_SEGMENTS = re.compile(r"[/.?&]")
_SHORT_WORDS = {"my", "in", "of", "to", "go", "on", "at"}
_LONGEST_NAME = 4  # words
_LONGEST_WORD = 40
_SMALLEST_RUN_IN = 10_000  # a smaller town's name inside a longer word is mostly chance
_DOUBTFUL = -4.0  # log odds under which a name is not worth reporting


def url_towns(url: str) -> list[tuple[int, float]]:
    """The gazetteer's rows, each with the chance that it is meant, from left to right.

    The longest name wins, so `jacksonville` is not Jackson. With no state beside it, a name means
    its largest town (Gao, Lee and Miao 2006).
    """
    _, _, host, path = url.split("/", 3)
    segments = [*host.split(".")[:-1], *_SEGMENTS.split(unquote(path))]
    found = []
    for index, segment in enumerate(segments):
        for name, log_odds in _names(segment):
            if _DOUBTFUL < log_odds < CERTAIN:  # as in /tx/austin/ and portland.me.example.org
                for other in segments[max(0, index - 1) : index] + segments[index + 1 : index + 2]:
                    if local := _in_state(name, "".join(_words(other))):
                        name, log_odds = local, CERTAIN + min(0, log_odds)
            if log_odds > _DOUBTFUL:
                found.append((int(name.rows[0]), chance(log_odds)))
    return found


@lru_cache(maxsize=1 << 16)
def _names(segment: str) -> list[tuple[Name, float]]:
    known, words = gazetteer(), _words(segment)
    found, first = [], 0
    while first < len(words):
        name, end = _longest_name(words, first)
        if not name:
            found += _run_in(words[first])
        elif local := _state_after(name, words[end : end + 2]):
            found.append((local[0], CERTAIN + min(0, name.log_odds + 2)))
            end += local[1]
        else:
            before, after = words[first - 1] if first else "", "".join(words[end : end + 1])
            if len(name.key) > 2 and not known.is_person(before, name.key, after):
                found.append((name, name.log_odds + 1 + 2 * (before in ("in", "near"))))
        first = end
    return found


@lru_cache(maxsize=1 << 14)
def _words(segment: str) -> list[str]:
    return name_words(_DIGITS.sub(" ", segment))


def _longest_name(words: list[str], first: int) -> tuple[Name | None, int]:
    known, key = gazetteer(), ""
    best: tuple[Name | None, int] = None, first + 1
    for end, word in enumerate(words[first : first + _LONGEST_NAME], first + 1):
        key += spelled_out(word)
        if (
            key in known.keys
            and (name := known.name(key))
            and known.may_split(name, words[first:end])
        ):
            best = name, end
    return best


def _state_after(name: Name, words: list[str]) -> tuple[Name, int] | None:
    """The name within the state or country that `words` begin with, and how many words that is."""
    for count in range(len(words), 0, -1):
        joins = count < len(words) and words[:count] in (["in"], ["on"])
        if not joins and (local := _in_state(name, "".join(words[:count]))):
            return local, count
    return None


def _in_state(name: Name, key: str) -> Name | None:
    """Two letters count only as a state, since in a URL `de` or `it` is more often a language."""
    area = gazetteer().areas.get(key)
    if not area or not (area.regions or area.spelled_out) or key == name.key:
        return None
    return gazetteer().within(name, area if area.spelled_out else area.as_region())


@lru_cache(maxsize=1 << 16)
def _run_in(word: str) -> list[tuple[Name, float]]:
    """The longest name in a word such as `visitportlandme`, if common words make up the rest."""
    known = gazetteer()
    if not 5 < len(word) <= _LONGEST_WORD or word in known.common_words:
        return []
    best: list[tuple[Name, float]] = []
    for start in range(len(word) - 3):
        if not _is_words(word[:start]):
            continue
        for end in range(start + 4, len(word) + 1):
            if word[start:end] not in known.keys:
                continue
            name, rest = known.name(word[start:end]), word[end:]
            if not name or (best and len(name.key) <= len(best[0][0].key)):
                continue
            if local := _state_then_words(name, rest):
                best = [(local, min(CERTAIN, name.log_odds + 4))]
            elif name.weights[0] >= _SMALLEST_RUN_IN and _is_words(rest):
                person = known.is_person(word[:start], name.key, rest)
                best = [(name, name.log_odds + 0.5 - 10 * person)]
    return best


def _state_then_words(name: Name, rest: str) -> Name | None:
    for end in range(len(rest), 1, -1):
        if (local := _in_state(name, rest[:end])) and _is_words(rest[end:]):
            return local if end == len(rest) or not _is_words(rest) else None
    return None


@lru_cache(maxsize=1 << 16)
def _is_words(text: str) -> bool:
    """Whether common words, put end to end, spell it."""
    common = gazetteer().common_words
    return not text or any(
        (text[:end] in common if end > 2 else text[:end] in _SHORT_WORDS) and _is_words(text[end:])
        for end in range(2, len(text) + 1)
    )
