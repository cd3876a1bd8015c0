"""URLs by id and ids by URL, in under half the memory of a list of strings and a dictionary.

A walk of the open web comes to know several URLs for each page that it fetches.
"""

from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, overload

from websample.strategies.by_page import Chains

_RECENT = 100_000
_FEWEST_BUCKETS = 1024
_HASH_BITS = 2**32 - 1


class UrlList(Sequence[str]):
    def __init__(self, urls: Iterable[str] = ()) -> None:
        self._text = bytearray()
        self._starts = array("q", [0])
        self.extend(urls)

    def extend(self, urls: Iterable[str]) -> None:
        for url in urls:
            self._text += url.encode()
            self._starts.append(len(self._text))

    @overload
    def __getitem__(self, page: int) -> str: ...
    @overload
    def __getitem__(self, page: slice) -> list[str]: ...
    def __getitem__(self, page: int | slice) -> str | list[str]:
        starts = self._starts
        if isinstance(page, slice):
            return [self[one] for one in range(len(self))[page]]
        if page < 0:
            page = range(len(self))[page]
        return self._text[starts[page] : starts[page + 1]].decode()

    def __iter__(self) -> Iterator[str]:
        return (self._text[start:end].decode() for start, end in pairwise(self._starts))

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __eq__(self, other: object) -> bool:
        return isinstance(other, UrlList | list) and list(self) == list(other)


class UrlIds(Mapping[str, int]):
    """A hash table over `urls`. A dictionary of those asked for lately answers most look-ups."""

    def __init__(self, urls: UrlList) -> None:
        self._urls = urls
        self._recent: dict[str, int] = {}
        self._hashes = array("I", (hash(url) & _HASH_BITS for url in urls))
        self._spread()

    def __reduce__(self) -> tuple[Any, ...]:
        return UrlIds, (self._urls,)  # hashes differ from one process to the next

    def add(self, url: str) -> int:
        """Give the next id to a URL that has none."""
        page, code = len(self._hashes), hash(url) & _HASH_BITS
        self._urls.extend([url])
        self._hashes.append(code)
        self._chains.add([code % self._buckets])
        if page > 2 * self._buckets:
            self._spread()
        return self._remembered(url, page)

    def get(self, url: str, default: Any = None) -> Any:
        page = self._recent.get(url)
        if page is not None:
            return page
        code = hash(url) & _HASH_BITS
        for page in self._chains[code % self._buckets]:
            if self._hashes[page] == code and self._urls[page] == url:
                return self._remembered(url, page)
        return default

    def __getitem__(self, url: str) -> int:
        page: int | None = self.get(url)
        if page is None:
            raise KeyError(url)
        return page

    def __iter__(self) -> Iterator[str]:
        return iter(self._urls)

    def __len__(self) -> int:
        return len(self._hashes)

    def _remembered(self, url: str, page: int) -> int:
        if len(self._recent) >= _RECENT:
            self._recent.clear()
        self._recent[url] = page
        return page

    def _spread(self) -> None:
        self._buckets = buckets = max(_FEWEST_BUCKETS, 2 * len(self._hashes))
        self._chains = Chains()
        self._chains.add(code % buckets for code in self._hashes)
