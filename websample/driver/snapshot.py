"""A planner's state, saved so that resuming need not replay the whole log.

A snapshot is only a cache. It is ignored if the code has changed or if it names anything but
plain data and this package's strategies, so a store from a stranger cannot run code.
"""

import io
import pickle
from array import array
from functools import cache
from hashlib import blake2b
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any

import zstandard

from websample.strategies.planner import Planner

_PACKAGES = ("strategies", "places", "fetching")
_OWN_MODULES = (
    *("websample.strategies.", "websample.places.", "websample.pages.outcome"),
    *("websample.fetching.gate", "websample.fetching.scope", "websample.fetching.traps"),
)
_PLAIN_DATA = {
    "array": {"array"},
    "builtins": {"bytearray", "dict", "float", "frozenset", "int", "list", "range", "set"},
    "collections": {"Counter", "OrderedDict", "defaultdict", "deque"},
    "numpy": {"dtype", "ndarray"},
    "numpy._core.multiarray": {"_reconstruct", "scalar"},
    "numpy._core.numeric": {"_frombuffer"},
    "numpy.random._pcg64": {"PCG64"},
    "numpy.random._pickle": {"__bit_generator_ctor", "__generator_ctor"},
    "numpy.random.bit_generator": {"SeedSequence", "__pyx_unpickle_SeedSequence"},
    "random": {"Random"},
}


def take_snapshot(planner: Planner) -> bytes | None:
    """None for a strategy that cannot be saved."""
    packed = io.BytesIO()
    packed.write(_code_digest())
    try:
        with zstandard.ZstdCompressor(level=1).stream_writer(packed, closefd=False) as stream:
            _Pickler(stream, protocol=5).dump(planner)
    except (pickle.PicklingError, AttributeError, TypeError):
        return None
    return packed.getvalue()


def restore_snapshot(data: bytes) -> Planner | None:
    digest = _code_digest()
    if not data.startswith(digest):
        return None
    try:
        stream = zstandard.ZstdDecompressor().stream_reader(memoryview(data)[len(digest) :])
        planner = _Unpickler(io.BufferedReader(stream)).load()
    except (pickle.UnpicklingError, EOFError, zstandard.ZstdError):
        return None
    return planner if isinstance(planner, Planner) else None


class _Pickler(pickle.Pickler):
    # By itself, pickle would hold a copy of every array until the end.
    dispatch_table = {  # noqa: RUF012
        array: lambda values: (array, (values.typecode, pickle.PickleBuffer(values)))
    }


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if name in _PLAIN_DATA.get(module, ()):
            return super().find_class(module, name)
        if module.startswith(_OWN_MODULES) and "." not in name:
            found = super().find_class(module, name)
            if isinstance(found, type) and found.__module__ == module:
                return found
        raise pickle.UnpicklingError(f"{module}.{name} has no place in a snapshot")


@cache
def _code_digest() -> bytes:
    digest = blake2b(digest_size=16)
    folders: list[Traversable] = [files("websample") / package for package in _PACKAGES]
    while folders:
        for entry in sorted(folders.pop().iterdir(), key=lambda entry: entry.name):
            if entry.is_dir():
                folders.append(entry)
            elif entry.name.endswith(".py"):
                digest.update(entry.read_bytes())
    return digest.digest()
