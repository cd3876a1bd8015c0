"""The one tokeniser: text to words, in any script."""

import string
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import chain, pairwise

LONGEST_WORD = 40

# Lower-cases ASCII letters, keeps digits and the bytes of other scripts, and blanks the rest.
_FOLD = bytes(
    byte if byte > 127 or chr(byte) in string.ascii_letters + string.digits else ord(" ")
    for byte in range(256)
).lower()

_IDEOGRAPHS = r"\p{Han}"
_UNSPACED = _IDEOGRAPHS + r"\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200c\u200d\u2060\u0307"))

STEMMERS = {
    "ar": "arabic", "da": "danish", "de": "german", "en": "english", "es": "spanish",
    "fi": "finnish", "fr": "french", "hu": "hungarian", "it": "italian", "nl": "dutch",
    "no": "norwegian", "pt": "portuguese", "ro": "romanian", "ru": "russian", "sv": "swedish",
}  # fmt: skip

_FUNCTION_WORDS = """
about above after again against all also am an and any are as at be because been before being below
between both but by can could did do does doing don down during each few for from further had has
have having he her here hers him his how however if in into is it its just ll many may me might more
most much must my no nor not now of off on once only onto or other our ours out over re same shall
she should since so some such than that the their theirs them then there these they this those
through thus to too under until up upon us ve very was we were what when where whether which while
who whom whose why will with within without would yet you your yours
"""
STOP_WORDS = frozenset(_FUNCTION_WORDS.split())


def words(text: str) -> list[str]:
    """Lower-case words of two characters or more, without bare numbers.

    Scripts that do not put spaces between words give overlapping pairs of characters.
    """
    return list(chain.from_iterable(map(_cached_chunk_words, chunks(text))))


def chunks(text: str) -> list[bytes]:
    """The text cut at ASCII spaces and punctuation: the part of tokenising that runs in C."""
    return text.encode(errors="replace").translate(_FOLD).split()


def chunk_words(chunk: bytes) -> tuple[str, ...]:
    text = chunk.decode()
    if chunk.isascii():
        return (text,) if _is_word(text) else ()
    found: list[str] = []
    folded = unicodedata.normalize("NFKC", text).casefold().translate(_INVISIBLE)
    for ideographs, unspaced, spaced in _runs()(folded):
        if _is_word(spaced):
            found.append(spaced)
        found += ideographs  # one alone already has a meaning
        found += map("".join, pairwise(ideographs or unspaced))
    return tuple(found)


def stem(word: str, language: str = "en") -> str:
    """The Snowball stem, or the word itself in a language that has no stemmer."""
    return _cached_stem(word, language) if language in STEMMERS else word


_cached_chunk_words = lru_cache(maxsize=1 << 17)(chunk_words)


def _is_word(text: str) -> bool:
    return 1 < len(text) <= LONGEST_WORD and not text.isdigit()


@lru_cache(maxsize=1 << 17)
def _cached_stem(word: str, language: str) -> str:
    return _stemmer(language)(word) or word


@cache
def _stemmer(language: str) -> Callable[[str], str]:
    from nltk.stem.snowball import SnowballStemmer

    function: Callable[[str], str] = SnowballStemmer(STEMMERS[language]).stem
    return function


@cache
def _runs() -> Callable[[str], list[tuple[str, str, str]]]:
    import regex  # unlike `re`, it knows scripts, and that vowel signs belong to their words

    pattern = rf"([{_IDEOGRAPHS}]+)|([[{_UNSPACED}]--{_IDEOGRAPHS}]+)|([\w--[{_UNSPACED}]]+)"
    function: Callable[[str], list[tuple[str, str, str]]] = regex.compile(pattern, regex.V1).findall
    return function
