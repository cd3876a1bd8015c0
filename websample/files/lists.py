"""Users' lists: URLs, plain lines and links."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path

from websample.errors import UserError
from websample.files.tables import HEAD_LINES, Lines, NoHeader, is_blank_or_comment, read_cells
from websample.files.text import FileName, numbered_lines
from websample.pages.urls import canonical, typed_url

URL_NAMES = (
    *("urls", "page url", "seed url", "top pages", "loc", "link", "website", "address", "page"),
    *("seed", "site", "domain"),
)
EDGE_NAMES = {
    "source": (
        *("source url", "referring page url", "linking page", "source page", "url from"),
        *("from url", "from", "src", "from node id", "url"),
    ),
    "target": (
        *("target url", "destination", "destination url", "target page", "url to", "to url"),
        *("to", "dst", "to node id", "link url"),
    ),
}

_DATA_FILE = re.compile(r"[^/:]*\.(?:txt|csv|tsv|jsonl?|gz|xlsx?|xml|list|lst|dat)", re.IGNORECASE)
_ONLY_HOST = re.compile(r"(?:https?://)?[^/?#]*/?", re.IGNORECASE)
_STARTS_URL = re.compile(r"\s|$|https?://", re.IGNORECASE)
_STARTS_HOST = re.compile(
    r"(?:[a-z0-9-]+\.)+(?!(?:s?html?|php|aspx?|jsp|pdf)\b)[a-z]{2,}(?:[:/]|$)",
    re.IGNORECASE,
)
_URL_THEN_CELL = re.compile(r'[^"\s,;]+[,;](?!https?://)[^\s,;]')
_NOT_PAGE_LINKS = re.compile(r"image|css|javascript|font|iframe|(?:html|http) .*", re.IGNORECASE)


def read_urls(source: FileName) -> list[str]:
    """The distinct canonical URLs of a file, or of text that holds URLs joined by commas."""
    if names_file(source):
        urls = list(dict.fromkeys(_file_urls(source)))
    else:
        urls = list(dict.fromkeys(_typed_urls(str(source), "")))
    if not urls:
        raise UserError(f"there are no URLs in {str(source)!r}. Give at least one")
    return urls


def names_file(text: FileName) -> bool:
    """Whether an argument that may be a file or a value is a file, though perhaps a missing one."""
    if isinstance(text, Path) or text == "-":
        return True
    path = os.path.expanduser(text)  # noqa: PTH111 (these do not raise on a very long value)
    if os.path.exists(path) and not os.path.isdir(path):  # noqa: PTH110, PTH112
        return True
    return text.startswith(("/", "./", "../", "~/")) or bool(_DATA_FILE.fullmatch(text))


def read_lines(path: FileName) -> list[str]:
    """The lines of a list, without blanks, comments, or the quotes that a spreadsheet adds."""
    return [_bare(line) for _, line in numbered_lines(path) if not is_blank_or_comment(line)]


def read_edges(path: FileName, base: str | None = None) -> Iterator[tuple[str, str]]:
    """Stream an edge list's links as canonical URLs. Names that are not URLs are joined to `base`.

    A target that is blank or of another scheme, such as `mailto:`, is given as "".
    """

    @lru_cache(maxsize=2**20)
    def url_of(cell: str) -> str | None:
        return canonical(cell, base) if base else typed_url(cell)

    rows = read_cells(
        path, *EDGE_NAMES, optional=["type"], aliases=EDGE_NAMES, headerless=list(EDGE_NAMES)
    )
    begun, first_fault = False, None
    for number, (source_cell, target_cell, kind) in rows:
        source, target = source_cell and url_of(source_cell), target_cell and url_of(target_cell)
        if target is None and re.match(r"[a-zA-Z][a-zA-Z+-]+:", target_cell):
            target = ""
        if source and target is not None:
            begun = True
            if not (kind and _NOT_PAGE_LINKS.fullmatch(kind)):
                yield source, target
            continue
        first_fault = first_fault or UserError(
            f"{path}, line {number}: {(target_cell if source else source_cell)[:80]!r} is not a "
            "URL. An edge list has two URLs a row, or columns named source and target"
        )
        if begun or source or target or number > HEAD_LINES:
            raise first_fault
    if not begun:
        raise first_fault or UserError(f"{path} has no links. Give two URLs a row")


def _bare(line: str) -> str:
    text = line.strip().strip(",;\t ")
    if len(text) > 1 and text[0] == text[-1] == '"' and '"' not in text[1:-1].replace('""', ""):
        return text[1:-1].replace('""', '"').strip()
    return text


def _typed_urls(text: str, where: str) -> Iterator[str]:
    """URLs may hold commas, so a comma parts two of them only where it cannot be inside one."""
    pieces: list[str] = []
    parts = re.split(r"([,;\t\n]| +(?=https?://))", text.strip())
    for separator, part in zip(["\n", *parts[1::2]], parts[::2], strict=True):
        inside = separator in ",;" and not _ONLY_HOST.fullmatch(pieces[-1])
        typed_host = not where and _STARTS_HOST.match(part)  # a file has a line for each
        if inside and not (_STARTS_URL.match(part) or typed_host):
            pieces[-1] += separator + part
        else:
            pieces.append(part.strip())
    for piece in filter(None, pieces):
        yield _url(piece.strip("\"'<>") if piece[0] in "\"'<" else piece, where)


def _url(text: str, where: str) -> str:
    if url := typed_url(text):
        return url
    shown = re.sub(r"[^/\s]*@", "", text)[:80]
    if where:
        raise UserError(
            f"{where}: {shown!r} is not an http or https URL. "
            "Give one URL a line, or a table with a column named url"
        )
    raise UserError(f"{shown!r} is neither an http or https URL nor a file. Check its spelling")


def _file_urls(path: FileName) -> Iterator[str]:
    lines = numbered_lines(path)
    head = list(islice(lines, HEAD_LINES))
    first = next((i for i, (_, line) in enumerate(head) if _begins_with_url(line)), len(head))
    above = [line for _, line in head[:first] if not is_blank_or_comment(line)]
    if first == len(head) or (above and re.search(r"[,;\t|]", _bare(above[-1]))):
        try:
            rows = read_cells(path, "url", aliases={"url": URL_NAMES}, lines=chain(head, lines))
            for number, (cell,) in rows:
                yield _url(cell, f"{path}, line {number}")
            return
        except NoHeader:
            if first == len(head):
                first = 0
    content = [line for _, line in head if not is_blank_or_comment(line)]
    if len(content) > 1 and all(map(_URL_THEN_CELL.match, content)):
        raise UserError(
            f"{path} looks like a table without a header. Add one that names the column url; "
            "if the commas are part of the URLs, the header is just that word"
        )
    yield from _listed_urls(path, chain(head[first:], lines))


def _begins_with_url(line: str) -> bool:
    first_word = re.split(r"[,;\s]", _bare(line).lstrip("\"'<"), maxsplit=1)[0]
    meant_as_url = ":/" in first_word or typed_url(first_word.rstrip("\"'>"))
    return bool(meant_as_url) and not is_blank_or_comment(line)


def _listed_urls(path: FileName, lines: Lines) -> Iterator[str]:
    for number, line in lines:
        if not is_blank_or_comment(line):
            yield from _typed_urls(_bare(re.split(r"\s#", line)[0]), f"{path}, line {number}")
