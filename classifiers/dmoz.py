"""The DMOZ-listed pages that the built-in model learns from."""

from collections.abc import Collection
from pathlib import Path

from websample.files.tables import read_table
from websample.topics.levels import at_level


def read_dmoz(data: Path, tops: Collection[str]) -> tuple[list[str], list[str]]:
    """The topics and texts of the pages under these top-level topics."""
    rows = read_table(data / "topics" / "dmoz.jsonl.gz", "topic", "text")
    kept = [row for row in rows if at_level(row["topic"], 1) in tops]
    return [row["topic"] for row in kept], [row["text"] for row in kept]
