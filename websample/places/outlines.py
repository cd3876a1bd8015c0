"""Coasts, borders and state lines, for a map that needs no network."""

import gzip
from collections.abc import Sequence
from importlib.resources import files

import numpy as np
import orjson

Ring = list[tuple[float, float]]
_LEAST_MARGIN = np.array([6.0, 3.0])  # degrees, so that a lone town has its surroundings


def outlines_around(points: Sequence[tuple[float, float]]) -> list[Ring]:
    """Rings of longitude and latitude, pressed into a box around `points`."""
    packed = (files("websample.places") / "data/outlines.json.gz").read_bytes()
    margin = np.maximum(np.ptp(points, axis=0) / 8, _LEAST_MARGIN)
    low, high = np.min(points, axis=0) - margin, np.max(points, axis=0) + margin
    rings = []
    for whole in orjson.loads(gzip.decompress(packed)):
        ring = np.clip(whole, low, high)
        if np.ptp(ring, axis=0).all():
            rings.append([(x, y) for x, y in ring.tolist()])
    return rings
