"""Near-duplicate texts, by one-permutation MinHash (Li, Owen and Zhang 2012) and banding."""

from itertools import islice

import numpy as np
from numpy.typing import NDArray

from websample.strategies.chains import HashChains

RESEMBLANCE = 0.8  # the share of their shingles that near-duplicates have in common

_SHINGLE = 24  # bytes, so that no script needs cutting into words
_BIN_BITS, _BANDS = 8, 32
_MOST_TRIED = 4  # keeps a site of look-alike pages from taking quadratic time
_EMPTY = np.uint32(0xFFFFFFFF)
_ODD = np.uint64(0x9E3779B97F4A7C15)


class NearDuplicates:
    def __init__(self) -> None:
        self._sketches: list[NDArray[np.uint32]] = []
        self._bands = HashChains()

    def add(self, text: str) -> bool:
        """Remember a text and return True, unless it resembles one remembered before."""
        sketch = _sketch(text)
        keys = [hash((n, band.tobytes())) for n, band in enumerate(sketch.reshape(_BANDS, -1))]
        alike = (islice(self._bands.under(key), _MOST_TRIED) for key in keys)
        if others := {band // _BANDS for bands in alike for band in bands}:
            known = np.array([self._sketches[other] for other in others])
            used = (known != _EMPTY) | (sketch != _EMPTY)
            if (((known == sketch) & used).sum(axis=1) >= RESEMBLANCE * used.sum(axis=1)).any():
                return False
        self._bands.add(keys)
        self._sketches.append(sketch)
        return True


def _sketch(text: str) -> NDArray[np.uint32]:
    """Shingles are hashed into bins, and each bin keeps its least hash."""
    data = " ".join(text.lower().split()).encode(errors="replace").ljust(_SHINGLE)
    count = len(data) - _SHINGLE + 1
    hashes = np.zeros(count, np.uint64)
    for offset in range(0, _SHINGLE, 8):
        hashes = (hashes ^ np.ndarray(count, "<u8", data, offset, strides=(1,))) * _ODD
        hashes ^= hashes >> np.uint64(29)
    hashes *= _ODD
    sketch = np.full(1 << _BIN_BITS, _EMPTY)
    bins = (hashes >> np.uint64(64 - _BIN_BITS)).astype(np.intp)
    np.minimum.at(sketch, bins, (hashes >> np.uint64(24)).astype(np.uint32))
    return sketch
