"""The one reader for users' tables: CSV and TSV as spreadsheets save them, and JSON Lines."""

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice

import orjson

from websample.errors import UserError
from websample.files.text import MAX_LINE, FileName, numbered_lines

Lines = Iterator[tuple[int, str]]
Cells = Iterator[tuple[int, list[str]]]

DELIMITERS = "\t,;| "
HEAD_LINES = 100  # the header must be among these

_BLANK_OR_COMMENT = re.compile(r'[\s,;"]*\Z| *"?(?:#|// |```)')
_QUOTED = r'"[^"]*(?:""[^"]*)*"(?!")'
# Many programs write TSV without quoting, so that a text may simply begin with a quotation.
_WORDS_AFTER_QUOTE = re.compile(rf'(?:(?:{_QUOTED} *|[^"\t][^\t]*)?\t)*{_QUOTED} *[^\t\n ]')

csv.field_size_limit(MAX_LINE)


class NoHeader(UserError):
    """No line near the top of the file names the columns that are needed."""


class Row(dict[str, str]):
    """The cells of the columns asked for, stripped; "" where there is none."""

    line: int
    where: str  # "labels.csv, line 7", to begin a message with


@dataclass(frozen=True)
class Layout:
    delimiter: str
    header: list[str]  # empty if the file has none
    width: int
    positions: list[int | None]  # of the columns asked for
    start: int  # how many lines come before the rows


def read_table(
    path: FileName,
    *columns: str,
    optional: Sequence[str] = (),
    aliases: Mapping[str, Sequence[str]] | None = None,
    headerless: Sequence[str] = (),
) -> Iterator[Row]:
    """Stream the rows of a table whose header has all of `columns` and any of `optional`.

    Names match whatever their case, spaces and punctuation; `aliases` gives a column's other
    names, best first. `headerless` is the order of the columns in a file that has no header.
    """
    names = [*columns, *optional]
    for number, cells in read_cells(
        path, *columns, optional=optional, aliases=aliases, headerless=headerless
    ):
        row = Row(zip(names, cells, strict=True))
        row.line, row.where = number, f"{path}, line {number}"
        yield row


def read_cells(
    path: FileName,
    *columns: str,
    optional: Sequence[str] = (),
    aliases: Mapping[str, Sequence[str]] | None = None,
    headerless: Sequence[str] = (),
    lines: Lines | None = None,
) -> Cells:
    """`read_table` for long files: each row's line number, and its cells in the order asked."""
    names = [*columns, *optional]
    spellings = [[_plain(n) for n in (name, *(aliases or {}).get(name, ()))] for name in names]
    lines = numbered_lines(path) if lines is None else lines
    head = list(islice(lines, HEAD_LINES))
    content = [(number, line) for number, line in head if not is_blank_or_comment(line)]
    if content and re.match(r'\s*\[?\s*\{\s*("|$)', "".join(line for _, line in content[:2])):
        yield from _json_cells(path, chain(head, lines), columns, spellings)
        return
    layout = _find_header(head, spellings, len(columns))
    if not layout and headerless:
        layout = _assume_header(head, names, headerless)
    if not layout:
        wanted = " and ".join(columns) or " or ".join(optional)
        found = f"it begins {content[0][1].strip()[:80]!r}" if content else "it is empty"
        raise NoHeader(f"{path} needs a header row that names {wanted}, but {found}")
    text_first = "text" in names and layout.positions[names.index("text")] == 0
    yield from _delimited_cells(path, chain(head[layout.start :], lines), layout, text_first)


def is_blank_or_comment(line: str) -> bool:
    return bool(_BLANK_OR_COMMENT.match(line))


@lru_cache(maxsize=1024)
def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).casefold()


def _positions(header: Sequence[str], spellings: list[list[str]]) -> list[int | None]:
    plain = [_plain(name[:100]) for name in header]
    return [next((plain.index(n) for n in names if n in plain), None) for names in spellings]


def _split_alone(line: str, delimiter: str) -> list[str]:
    if delimiter == " " and '"' not in line:
        return line.split()
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def _find_header(
    head: list[tuple[int, str]], spellings: list[list[str]], required: int
) -> Layout | None:
    """The line that names the most columns. A title may happen to name some, so ties go to the
    line that is as wide as the row below it."""
    best, best_score = None, (0, False, False)
    for index, (_, line) in enumerate(head):
        below = next((row for _, row in head[index + 1 :] if not is_blank_or_comment(row)), line)
        for delimiter in DELIMITERS if len(line) < 10_000 else "":
            header = _split_alone(line.lstrip("# "), delimiter)
            positions = _positions(header, spellings)
            named = len(positions) - positions.count(None)
            if None in positions[:required] or not named:
                continue
            if delimiter == " " and named < len(header):  # a sentence
                continue
            fits = len(_split_alone(below, delimiter)) == len(header)
            score = named, not line.startswith("#"), fits or len(header) == 1
            if score > best_score:
                best = Layout(delimiter, header, len(header), positions, index + 1)
                best_score = score
    return best


def _assume_header(
    head: list[tuple[int, str]], names: Sequence[str], order: Sequence[str]
) -> Layout | None:
    """The first delimiter that splits most lines into enough cells. Titles are passed over."""
    content = [index for index, (_, line) in enumerate(head) if not is_blank_or_comment(line)]
    positions = [order.index(name) if name in order else None for name in names]
    for delimiter in DELIMITERS:
        widths = {index: len(_split_alone(head[index][1], delimiter)) for index in content}
        wide = [index for index in content if widths[index] >= len(order)]
        if wide and 2 * len(wide) >= len(content):
            usual = sorted(widths[index] for index in wide)[(len(wide) - 1) // 2]
            start = next(i for i in content if widths[i] == usual or "://" in head[i][1])
            return Layout(delimiter, [], usual, positions, start)
    return None


def _delimited_cells(path: FileName, lines: Lines, layout: Layout, text_first: bool) -> Cells:
    """A row that begins with text may look like a comment, as with a hashtag or a heading."""
    delimiter, width, positions = layout.delimiter, layout.width, layout.positions
    header = [name.strip() for name in layout.header]
    wanted_header = [header[p] if header and p is not None else "" for p in positions]
    separator = None if delimiter == " " else delimiter
    for number, line in lines:
        if _BLANK_OR_COMMENT.match(line):
            whole_row = line[0] == '"' or len(_split_alone(line, delimiter)) == width > 1
            if not (text_first and whole_row):
                continue
        if '"' not in line or (delimiter == "\t" and _WORDS_AFTER_QUOTE.match(line)):
            cells = line.split(separator)
        else:
            cells = _quoted_cells(path, number, line, lines, delimiter)
        if len(cells) != width:
            if any(map(str.strip, cells[width:])):
                raise UserError(
                    f"{path}, line {number} has {len(cells)} cells, not {width}. "
                    f"Put double quotes around a cell that holds {delimiter!r}"
                )
            cells += [""] * (width - len(cells))
        wanted = ["" if p is None else cells[p].strip() for p in positions]
        if any(wanted) and wanted != wanted_header:
            yield number, wanted


def _quoted_cells(path: FileName, number: int, line: str, rest: Lines, delimiter: str) -> list[str]:
    """One record, which takes more lines from `rest` if a quoted cell runs on."""
    if '" ' in line and line.count('"') % 2 == 0 and delimiter != " ":  # spaces after a cell
        line = re.sub(rf"(?:^|(?<=[{delimiter}])) *({_QUOTED}) *", r"\1", line)
    record = chain([line], (more for _, more in rest))
    try:
        return next(csv.reader(record, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        raise UserError(
            f"{path}, line {number} has a double quote that does not close its cell. "
            "Inside a quoted cell, write a quote twice"
        ) from None


def _json_cells(
    path: FileName, lines: Lines, required: Sequence[str], spellings: list[list[str]]
) -> Cells:
    first = True
    for number, line in lines:
        if is_blank_or_comment(line):
            continue
        try:
            record = orjson.loads(line)
            keys, values = list(record.keys()), list(record.values())
        except (orjson.JSONDecodeError, AttributeError):
            raise UserError(
                f"{path}, line {number} is not a JSON object. Put one whole object on each line"
            ) from None
        positions = _positions(keys, spellings)
        if first and None in positions[: len(required)]:
            wanted = " and ".join(required)
            raise NoHeader(f"{path}, line {number} needs the keys {wanted}, but has {keys[:12]}")
        first = False
        yield number, ["" if p is None else _json_text(values[p]) for p in positions]


def _json_text(value: object) -> str:
    if isinstance(value, str):
        return value.strip()
    return "" if value is None else orjson.dumps(value).decode()
