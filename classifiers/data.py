"""The public data sets. The built-in model learns from DMOZ alone; the others judge it."""

from collections.abc import Collection
from pathlib import Path

from websample.files.tables import read_table
from websample.topics.archived import archived_documents
from websample.topics.examples import read_url_labels
from websample.topics.levels import at_level
from websample.topics.unclassified import page_text


def read_dmoz(data: Path, tops: Collection[str]) -> tuple[list[str], list[str]]:
    """The topics and texts of the pages under these top-level topics."""
    rows = read_table(data / "topics" / "dmoz.jsonl.gz", "topic", "text")
    kept = [row for row in rows if at_level(row["topic"], 1) in tops]
    return [row["topic"] for row in kept], [row["text"] for row in kept]


def read_weborganizer(data: Path) -> list[tuple[str, str]]:
    rows = read_table(data / "topics" / "weborganizer.jsonl.gz", "topic", "text")
    return [(row["topic"], row["text"]) for row in rows]


def read_wikispeedia(data: Path) -> dict[str, tuple[str, str]]:
    """Each URL's topic and text."""
    labels = read_url_labels(data / "wikispeedia" / "labels.tsv")
    documents = archived_documents([data / "wikispeedia" / "pages.warc.gz"], labels)
    return {url: (labels[url], page_text(document)) for url, document in documents}
