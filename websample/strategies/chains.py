"""Indexes in flat arrays, at a few bytes an entry where a dictionary of lists takes a hundred."""

from array import array
from collections.abc import Iterable, Iterator

_NONE = -1
_FEWEST_BUCKETS = 1024
_HASH_BITS = 2**32 - 1


class Chains:
    """Entries numbered from 0, each filed under a small whole number."""

    def __init__(self) -> None:
        self._latest = array("i")  # by key
        self._earlier = array("i")  # by entry, the one before it under the same key

    def add(self, keys: Iterable[int]) -> None:
        """File the next entries, one under each of these."""
        latest, earlier = self._latest, self._earlier
        for key in keys:
            if key >= len(latest):
                latest.extend(array("i", [_NONE]) * (key + 1024 - len(latest)))
            earlier.append(latest[key])
            latest[key] = len(earlier) - 1

    def under(self, key: int) -> Iterator[int]:
        """The latest first."""
        entry = self._latest[key] if key < len(self._latest) else _NONE
        while entry != _NONE:
            yield entry
            entry = self._earlier[entry]


class HashChains:
    """`Chains` filed by hashes. It keeps 32 bits of each, so the caller checks what it finds."""

    def __init__(self) -> None:
        self._codes = array("I")
        self._buckets, self._chains = _FEWEST_BUCKETS, Chains()

    def add(self, hashes: Iterable[int]) -> None:
        codes, first = self._codes, len(self._codes)
        codes.extend(code & _HASH_BITS for code in hashes)
        if len(codes) > 2 * self._buckets:
            self._buckets, self._chains, first = 2 * len(codes), Chains(), 0
        buckets = self._buckets
        self._chains.add(code % buckets for code in codes[first:])

    def under(self, code: int) -> Iterator[int]:
        code &= _HASH_BITS
        for entry in self._chains.under(code % self._buckets):
            if self._codes[entry] == code:
                yield entry
