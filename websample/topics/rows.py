"""Classify the rows and pages of users' files."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from websample.errors import UserError
from websample.files.tables import HEAD_LINES, Lines, is_blank_or_comment, read_cells
from websample.files.text import FileName, numbered_lines
from websample.files.warc import is_warc, read_warc
from websample.pages.document import Document
from websample.topics.archived import document_of
from websample.topics.examples import (
    COLUMN_NAMES,
    HTML_SUFFIXES,
    NO_URL,
    files_under,
    read_document,
)
from websample.topics.levels import at_level
from websample.topics.model import TopicModel

Item = tuple[dict[str, Any], Document | str]  # a row, and what there is to read of it


def classified_rows(
    paths: Iterable[FileName], model: TopicModel, level: int | None = None
) -> Iterator[dict[str, Any]]:
    """`probability` is that of `topic`, as cut to `level`."""
    cut = np.array([at_level(leaf, level) for leaf in model.card.topics])
    leaves_of = {topic: np.flatnonzero(cut == topic) for topic in set(cut.tolist())}
    for row, content in chain.from_iterable(map(_items, paths)):
        found = (
            model.classify_text(content) if isinstance(content, str) else model.classify(content)
        )
        row["topic"] = row["probability"] = None
        if found.topic and found.probabilities is not None:
            row["topic"] = topic = at_level(found.topic, level)
            row["probability"] = round(float(found.probabilities[leaves_of[topic]].sum()), 4)
        row["language"], row["unclassified"] = found.language, found.unclassified
        yield row


def _items(name: FileName) -> Iterator[Item]:
    path = Path(name).expanduser()
    if path.is_dir():
        pages = [file for file in files_under(path) if file.suffix.lower() in _PAGE_SUFFIXES]
        if not pages:
            raise UserError(f"{name} holds no HTML or .txt files. Name the files to classify")
        yield from chain.from_iterable(map(_items, pages))
    elif path.is_file() and is_warc(path):
        document = None
        for document in filter(None, map(document_of, read_warc(path))):
            yield {"url": document.url, "title": document.title}, document
        if document is None:
            raise UserError(f"{name} holds no HTML pages. Give a WARC, not a WAT or WET file")
    elif Path(path.name.lower().removesuffix(".gz")).suffix in HTML_SUFFIXES:
        document = read_document(path)
        yield {"file": str(name), "title": document.title}, document
    else:
        yield from _text_items(name)


_PAGE_SUFFIXES = (*HTML_SUFFIXES, ".txt")


def _text_items(name: FileName) -> Iterator[Item]:
    lines = numbered_lines(name)
    head = list(islice(lines, HEAD_LINES))
    first = next((line.strip() for _, line in head if not is_blank_or_comment(line)), "")
    lines = chain(head, lines)
    suffix = Path(str(name).lower().removesuffix(".gz")).suffix
    if re.match(r'\{\s*["}]', first) or suffix in (".jsonl", ".ndjson", ".json"):
        yield from _json_items(name, lines)
    elif first.startswith("<"):
        document = Document(NO_URL, "".join(line for _, line in lines))
        yield {"file": str(name), "title": document.title}, document
    elif suffix in (".txt", ".md"):
        yield {"file": str(name)}, "".join(line for _, line in lines)
    elif first:
        others = ["id", "url", "title"]
        rows = read_cells(name, "text", optional=others, aliases=COLUMN_NAMES, lines=lines)
        for _, (text, *cells) in rows:
            kept = {key: cell for key, cell in zip(others, cells, strict=True) if cell}
            yield kept | {"text": text}, text


def _json_items(name: FileName, lines: Lines) -> Iterator[Item]:
    """The standard library's parser, since it keeps any number as it was."""
    seen_text = False
    for number, line in lines:
        if is_blank_or_comment(line):
            continue
        try:
            row = json.loads(line)
            keys = {key.strip().lower(): key for key in row.keys()}  # noqa: SIM118
        except (ValueError, AttributeError, RecursionError):
            raise UserError(
                f"{name}, line {number} is not a JSON object. Put one whole object on each line"
            ) from None
        key = keys.get("text") or keys.get("html")
        seen_text = seen_text or bool(key)
        content = row[key] if key else None
        if not seen_text or isinstance(content, list | dict):
            raise UserError(f"{name}, line {number} has no `text`. Give each row one, as a string")
        text = "" if content is None else str(content)
        yield row, text if "text" in keys else Document(NO_URL, text)
