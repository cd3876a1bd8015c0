"""The model file: a zip of one JSON header and .npy arrays. Nothing in it is ever run."""

import io
import zipfile
import zlib
from collections.abc import Mapping
from typing import IO, Any

import numpy as np
import orjson
from numpy.typing import NDArray

from websample.errors import UserError

FORMAT = "websample topic model"
VERSION = 1
LARGEST = 1 << 30  # bytes, unpacked
_HEADER = "model.json"


def write_model(
    file: IO[bytes], header: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]
) -> None:
    """Entries carry no time, so the same model gives the same bytes."""
    with zipfile.ZipFile(file, "w") as archive:
        data = orjson.dumps({"format": FORMAT, "version": VERSION, **header})
        archive.writestr(zipfile.ZipInfo(_HEADER), data, zipfile.ZIP_DEFLATED)
        for name, values in arrays.items():
            entry = zipfile.ZipInfo(f"{name}.npy")
            if values.dtype.kind != "f":  # floats hardly shrink
                entry.compress_type = zipfile.ZIP_DEFLATED
            with archive.open(entry, "w") as stream:
                np.save(stream, values, allow_pickle=False)


def read_model(file: IO[bytes], name: str) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    try:
        with zipfile.ZipFile(file) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > LARGEST:
                raise UserError(f"{name} unpacks to more than 1 GiB, the limit for a model")
            header = orjson.loads(archive.read(_HEADER))
            if header["format"] != FORMAT:
                raise not_a_model(name)
            if header["version"] != VERSION:
                raise UserError(
                    f"{name} is a model of format {header['version']!r}, and this websample reads "
                    f"format {VERSION}: upgrade websample, or train the model again"
                )
            return header, {
                entry.removesuffix(".npy"): np.lib.format.read_array(
                    io.BytesIO(archive.read(entry)), allow_pickle=False
                )
                for entry in archive.namelist()
                if entry != _HEADER
            }
    except (zipfile.BadZipFile, zlib.error, KeyError, TypeError, ValueError, MemoryError):
        raise not_a_model(name) from None


def not_a_model(name: str) -> UserError:
    return UserError(f"{name} is not a topic model, or is damaged: make one with `websample train`")
