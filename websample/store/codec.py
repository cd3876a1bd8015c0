"""How both stores turn runs and pages into bytes and back."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from itertools import islice
from typing import Any, TypeVar

import numpy as np
import zstandard
from numpy.typing import NDArray

from websample.analyses.data import RunInfo
from websample.topics.card import ModelCard

T = TypeVar("T")

RUN_FIELDS = [field.name for field in fields(RunInfo)]


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def check_changes(changes: Mapping[str, Any]) -> None:
    if unknown := changes.keys() - (set(RUN_FIELDS) - {"name"}):
        raise ValueError(f"not fields of a run that can change: {sorted(unknown)}")


def run_info_of(values: Mapping[str, Any]) -> RunInfo:
    known = {name: values[name] for name in RUN_FIELDS}
    known["model"] = known["model"] and ModelCard(**known["model"])
    return RunInfo(**known)


def pack_probabilities(probabilities: NDArray[np.float32] | None) -> bytes | None:
    return None if probabilities is None else np.asarray(probabilities, "<f4").tobytes()


def unpack_probabilities(data: bytes | None) -> NDArray[np.float32] | None:
    return None if data is None else np.frombuffer(data, "<f4")


def compress_each(values: Sequence[bytes | None]) -> list[bytes | None]:
    """Each value as a zstd frame of its own.

    In one call where the build has it: after every call, the writer's thread waits for the
    interpreter's lock behind the crawl's busy one.
    """
    compressor, present = zstandard.ZstdCompressor(level=1), [value for value in values if value]
    if present and "multi_compress_to_buffer" in zstandard.backend_features:
        packed = compressor.multi_compress_to_buffer([*present])
        frames = (packed[index].tobytes() for index in range(len(present)))
    else:
        frames = (compressor.compress(value) for value in present)
    return [value and next(frames) for value in values]


def decompress_each(values: Iterable[bytes | None]) -> Iterator[bytes | None]:
    decompress = zstandard.ZstdDecompressor().decompress
    return (value and decompress(value) for value in values)
