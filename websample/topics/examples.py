"""Users' labelled examples: tables, folders and DMOZ dumps."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.parsers import expat

from websample.errors import UserError
from websample.files.tables import NoHeader, Row, read_table
from websample.files.text import FileName, numbered_lines, open_bytes
from websample.pages.document import Document
from websample.pages.urls import typed_url
from websample.topics.levels import topic_key
from websample.topics.unclassified import page_text

COLUMN_NAMES = {
    "topic": ("label", "category", "class", "subject", "topics", "labels"),
    "text": ("content", "body", "texts"),
    "url": ("urls", "address", "link", "page"),
    "description": ("about", "keywords", "descriptions"),
}
HTML_SUFFIXES = (".html", ".htm", ".xhtml")
NO_URL = "http://file.invalid/"  # a document needs one, though only its text is read here
_TEXT_SUFFIXES = (".txt", ".text", ".md", ".rst", "")

# The paper left these out: they mirror other topics, by place, language or audience.
_DMOZ_MIRRORS = {"Regional", "World", "News", "Adult", "Kids_and_Teens"}


@dataclass(frozen=True, slots=True)
class Example:
    """Its text is that of the page at `url`, if it has one. Only a DMOZ entry has both."""

    topic: str
    text: str = ""
    url: str = ""


class TopicNames(dict[str, str]):
    """Maps a topic as typed to a clean path. All spellings of one topic become the first."""

    def __init__(self) -> None:
        self._spellings: dict[str, str] = {}

    def __missing__(self, typed: str) -> str:
        path = ""
        for part in filter(None, (" ".join(part.split()) for part in typed.split("/"))):
            path = f"{path}/{part}" if path else part
            path = self._spellings.setdefault(topic_key(path), path)
        self[typed] = path
        return path


def read_examples(path: FileName) -> Iterator[Example]:
    """Stream a folder's files, a DMOZ dump's pages or a table's rows that have a topic."""
    if Path(path).is_dir():
        return _folder_examples(Path(path))
    return _dmoz_examples(path) if is_dmoz_dump(path) else _table_examples(path)


def read_url_labels(path: FileName) -> dict[str, str]:
    """The topic of each canonical URL in a table. Rows whose topic is blank are passed over."""
    names = TopicNames()
    labels: dict[str, str] = {}
    for row in read_table(path, "url", "topic", aliases=COLUMN_NAMES, headerless=["url", "topic"]):
        if topic := names[row["topic"]]:
            labels.setdefault(_url(row), topic)
    return labels


def is_dmoz_dump(path: FileName) -> bool:
    if not Path(path).is_file():
        return False
    with open_bytes(path) as stream:
        return bool(re.match(rb"(?s)\W{0,4}<[?!R].*?(?:<RDF|dmoz)", stream.read(1000)))


def read_document(path: Path) -> Document:
    with open_bytes(path) as stream:
        return Document.from_bytes(NO_URL, stream.read())


def files_under(folder: Path) -> list[Path]:
    """In order, without hidden files and folders."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file() and not any(part[0] == "." for part in path.relative_to(folder).parts)
    )


def _url(row: Row) -> str:
    if url := typed_url(row["url"]):
        return url
    raise UserError(f"{row.where}: {row['url'][:80]!r} is not an http or https URL. Correct it")


def _table_examples(path: FileName) -> Iterator[Example]:
    names = TopicNames()
    usable = False
    first = next((line for _, line in numbered_lines(path) if line.strip()), "")
    order = ["url", "topic"] if re.match(r'"?https?://', first) else []
    for row in read_table(
        path, "topic", optional=["text", "url"], aliases=COLUMN_NAMES, headerless=order
    ):
        if (topic := names[row["topic"]]) and (row["text"] or row["url"]):
            usable = True
            yield Example(topic, row["text"]) if row["text"] else Example(topic, url=_url(row))
    if not usable:
        raise NoHeader(f"{path} has no row with both a topic and a text or url. Fill them in")


def _folder_examples(folder: Path) -> Iterator[Example]:
    """A file's topic is the path of its folder."""
    names = TopicNames()
    for path in files_under(folder):
        topic = names["/".join(path.relative_to(folder).parts[:-1])]
        suffix = path.suffix.lower()
        if topic and suffix in HTML_SUFFIXES:
            yield Example(topic, page_text(read_document(path)))
        elif topic and suffix in _TEXT_SUFFIXES:
            yield Example(topic, "".join(line for _, line in numbered_lines(path)))


def _dmoz_examples(path: FileName) -> Iterator[Example]:
    """Each `ExternalPage` of content.rdf.u8, with its title and description as its text."""
    names = TopicNames()
    found: list[Example] = []
    page: dict[str, str] = {}
    letters: list[str] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        letters.clear()
        if tag == "ExternalPage":
            page.clear()
            page["url"] = attributes.get("about", "")

    def end(tag: str) -> None:
        page[tag] = "".join(letters)
        if tag == "ExternalPage":
            # Single letters are alphabetical shelves, not topics.
            parts = [p for p in page.get("topic", "").removeprefix("Top/").split("/") if len(p) > 1]
            url = typed_url(page["url"])
            if url and parts and parts[0] not in _DMOZ_MIRRORS:
                text = f"{page.get('d:Title', '')} {page.get('d:Description', '')}"
                found.append(Example(names["/".join(parts)], text, url))

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = letters.append
    try:
        with open_bytes(path) as stream:
            while block := stream.read(1 << 20):
                parser.Parse(block)
                yield from found
                found.clear()
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        raise UserError(f"{path} is not well-formed XML ({error}). Get a whole copy") from None
