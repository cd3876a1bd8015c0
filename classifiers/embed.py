"""Make the word vectors that the package ships. Needs the `embeddings` extra."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classifiers.taxonomy import read_taxonomy
from websample.files.output import atomic_bytes
from websample.topics import word_vectors
from websample.topics.model_file import write_model
from websample.topics.words import STOP_WORDS, words

ENCODER = "sentence-transformers/all-mpnet-base-v2"
COMMON_WORDS = 50_000
DIMENSIONS = 320
_STEP = 0.5  # of a coordinate's standard deviation: about three bits a number once zipped
_BATCH = 256


def write_word_vectors() -> None:
    import wordfreq

    common = [
        word
        for word in wordfreq.top_n_list("en", 2 * COMMON_WORDS)
        if word.isascii() and words(word) == [word] and not word[0].isdigit()
    ]
    keywords = {word for leaf in read_taxonomy() for word in words(leaf.text)}
    terms = sorted({*common[:COMMON_WORDS], *keywords} - STOP_WORDS)
    frequency = np.array([wordfreq.word_frequency(term, "en", minimum=1e-7) for term in terms])
    arrays = {
        "vectors": np.round(_whitened(_encode(terms)) / _STEP).astype(np.int8),
        "rarity": np.log1p(1 / (500 * frequency)).astype(np.float32),
    }
    with atomic_bytes(Path(str(word_vectors.FILE))) as file:
        write_model(file, {"terms": terms, "encoder": ENCODER}, arrays)


def _encode(terms: list[str]) -> NDArray[Any]:
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(ENCODER)
    encoder = AutoModel.from_pretrained(ENCODER).eval().to(torch.bfloat16)
    lengths = np.array([len(tokens) for tokens in tokenizer(terms)["input_ids"]])
    vectors = np.empty((len(terms), encoder.config.hidden_size), np.float32)
    for length in np.unique(lengths):  # batches of one length need no padding
        rows = np.flatnonzero(lengths == length)
        for batch in np.array_split(rows, -(-len(rows) // _BATCH)):
            with torch.inference_mode():
                states = encoder(**tokenizer([terms[row] for row in batch], return_tensors="pt"))
            vectors[batch] = states.last_hidden_state.float().mean(dim=1).numpy()
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)  # type: ignore[no-any-return]


def _whitened(vectors: NDArray[Any]) -> NDArray[Any]:
    """The main directions, at equal variance, so that what all lone words share does not count."""
    centred = vectors - vectors.mean(axis=0)
    variances, directions = np.linalg.eigh(centred.T @ centred / len(centred))
    whitened: NDArray[Any] = centred @ directions[:, -DIMENSIONS:] / variances[-DIMENSIONS:] ** 0.5
    return whitened
