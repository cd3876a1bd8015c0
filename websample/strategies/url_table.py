"""URLs by id and ids by URL, in under half the memory of a list of strings and a dictionary.

A walk of the open web comes to know several URLs for each page that it fetches.
"""

from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, overload

from websample.strategies.chains import HashChains

_RECENT = 100_000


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
        self._pages = HashChains()
        self._pages.add(map(hash, urls))

    def __reduce__(self) -> tuple[Any, ...]:
        return UrlIds, (self._urls,)  # hashes differ from one process to the next

    def add(self, url: str) -> int:
        """Give the next id to a URL that has none."""
        self._urls.extend([url])
        self._pages.add([hash(url)])
        return self._remembered(url, len(self._urls) - 1)

    def get(self, url: str, default: Any = None) -> Any:
        page = self._recent.get(url)
        if page is not None:
            return page
        for page in self._pages.under(hash(url)):
            if self._urls[page] == url:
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
        return len(self._urls)

    def _remembered(self, url: str, page: int) -> int:
        if len(self._recent) >= _RECENT:
            self._recent.clear()
        self._recent[url] = page
        return page
