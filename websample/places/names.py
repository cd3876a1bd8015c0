"""The one spelling of a place name, under which the gazetteer files it."""

import re
import unicodedata
from functools import lru_cache

_SHORT = {"st": "saint", "ste": "sainte", "ft": "fort", "mt": "mount"}
_FOLD = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "ð": "d"})
_DROPPED = re.compile(r"[\u0300-\u036f'’‘ʻ`]")
_WORD = re.compile(r"[^\W_]+")


def name_words(text: str) -> list[str]:
    """Lower-case words without accents or apostrophes."""
    if text.isascii():
        return _WORD.findall(text.lower().replace("'", "").replace("`", ""))
    folded = unicodedata.normalize("NFKD", text).casefold().translate(_FOLD)
    return _WORD.findall(_DROPPED.sub("", folded))


def spelled_out(word: str) -> str:
    return _SHORT.get(word, word)


@lru_cache(maxsize=1 << 16)
def name_key(name: str) -> str:
    """`St. Louis` and `saint-louis` are both `saintlouis`."""
    if name.isascii() and name.isalpha():
        return spelled_out(name.lower())
    return "".join(map(spelled_out, name_words(name)))
