"""Containers keyed by page id, for a million pages: ids are dense, so arrays serve."""

from array import array
from collections.abc import Iterator, Mapping, Sequence

_ABSENT = -1


class Numbers(Mapping[int, int]):
    """A whole number of 0 or more for some pages, in the order added, at 8 bytes or so each."""

    def __init__(self) -> None:
        self._pages = array("i")
        self._values = array("i")

    def __setitem__(self, page: int, value: int) -> None:
        if page not in self:
            self._pages.append(page)
            self._values.extend([_ABSENT] * (page + 1 - len(self._values)))
        self._values[page] = value

    def __getitem__(self, page: int) -> int:
        if page not in self:
            raise KeyError(page)
        return self._values[page]

    def __contains__(self, page: object) -> bool:
        values = self._values
        return isinstance(page, int) and 0 <= page < len(values) and values[page] != _ABSENT

    def __iter__(self) -> Iterator[int]:
        return iter(self._pages)

    def __len__(self) -> int:
        return len(self._pages)

    def arrays(self) -> tuple["array[int]", "array[int]"]:
        """The pages in order, and the values by page."""
        return self._pages, self._values


class Lists(Mapping[int, "array[int]"]):
    """A list of ids for some pages, in the order added."""

    def __init__(self) -> None:
        self._starts = Numbers()
        self._items = array("i")  # each list after its length

    def add(self, page: int, ids: Sequence[int]) -> None:
        self._items.append(len(ids))
        self._starts[page] = len(self._items)
        self._items.extend(ids)

    def __getitem__(self, page: int) -> "array[int]":
        start = self._starts[page]
        return self._items[start : start + self._items[start - 1]]

    def __iter__(self) -> Iterator[int]:
        return iter(self._starts)

    def __len__(self) -> int:
        return len(self._starts)
