"""Which language a text is in, by the Compact Language Detector 2."""

from collections.abc import Sequence

import pycld2

_SLICES = 4
_SLICE_CHUNKS = 25
_SLICE_BYTES = 240
_CURRENT_CODES = {"iw": "he", "jw": "jv", "zh-Hant": "zh"}


def language_of(chunks: Sequence[bytes]) -> str | None:
    """The ISO 639 code of most of the text, or None if it is too short to tell.

    It reads slices from all through the text, so that a quotation or a notice does not decide.
    """
    step = max(_SLICE_CHUNKS, -(-len(chunks) // _SLICES))
    sample = b" ".join(
        b" ".join(chunks[start : start + _SLICE_CHUNKS])[:_SLICE_BYTES]
        for start in range(0, len(chunks), step)
    ).decode(errors="ignore")
    if not sample.isprintable():  # the detector rejects control characters
        sample = "".join(letter if letter.isprintable() else " " for letter in sample)
    code: str = pycld2.detect(sample, isPlainText=True)[2][0][1]
    return None if code == "un" or code.startswith("xx") else _CURRENT_CODES.get(code, code)
