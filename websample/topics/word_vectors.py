"""The meanings of English words, as the vectors that the package ships."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray

from websample.topics.model_file import read_model

FILE = files(__package__) / "data" / "english.vectors"

_UNRELATED = 0.3  # the cosine below which two words tell nothing about each other


@dataclass(frozen=True)
class WordVectors:
    terms: list[str]
    vectors: NDArray[np.float32]  # of unit length
    rarity: NDArray[np.float32]  # an inverse document frequency in ordinary English

    @classmethod
    def load(cls) -> "WordVectors":
        with FILE.open("rb") as file:
            header, arrays = read_model(file, "the word vectors")
        vectors = arrays["vectors"].astype(np.float32)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return cls(header["terms"], vectors, arrays["rarity"])

    def closeness(self, rows: Sequence[int] | NDArray[Any], weights: NDArray[Any]) -> NDArray[Any]:
        """How near each term is to some keywords. The nearest few decide, not their average."""
        near = self.vectors @ self.vectors[rows].T
        near = np.maximum(near - _UNRELATED, 0, out=near) / (1 - _UNRELATED)
        squares = np.square(weights, dtype=np.float32)
        closeness: NDArray[Any] = np.sqrt(np.square(near, out=near) @ (squares / squares.sum()))
        return closeness
