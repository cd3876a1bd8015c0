import csv
import gzip
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from websample.errors import UserError
from websample.files import text
from websample.files.tables import read_table

CELLS = st.text(" ,;|\"'#\t\né😀=ab1", max_size=8).map(lambda cell: f"x{cell}".strip())
ROWS = st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=5)
SAVINGS = st.fixed_dictionaries(
    {
        "delimiter": st.sampled_from(",;\t|"),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        "newline": st.sampled_from(["\n", "\r\n", "\r"]),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
        "above": st.sampled_from(["", "sep=;\n", "My url, topic list\n\n", "# url and topic\n"]),
        "between": st.sampled_from(["", "\n", ",,\n", '# a "note\n', "  \n"]),
        "spell": st.sampled_from([str, str.upper, str.title, " {} ".format]),
        "order": st.permutations(["url", "topic", "notes"]),
        "pack": st.sampled_from([bytes, gzip.compress]),
    }
)


def saved(rows, delimiter, quoting, newline, encoding, above, between, spell, order, pack):
    file = io.StringIO(above)
    file.seek(len(above))
    writer = csv.writer(file, delimiter=delimiter, quoting=quoting, lineterminator="\n")
    writer.writerow(map(spell, order))
    for url, topic in rows:
        file.write(between)
        writer.writerow({"url": url, "topic": topic}.get(name, "") for name in order)
    return pack(file.getvalue().replace("\n", newline).encode(encoding))


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "table"

    def read(content, *columns, **options):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        rows = read_table(path, *columns or ("url", "topic"), **options)
        return [tuple(row.values()) for row in rows]

    return read


@given(ROWS, SAVINGS)
def test_a_table_reads_the_same_however_it_was_saved(read, rows, saving):
    assert read(saved(rows, **saving)) == rows


@given(ROWS)
def test_json_lines_read_like_a_table(read, rows):
    lines = [json.dumps({"Topic": topic, "id": 1, "URL": url}) for url, topic in rows]
    assert read("\n\n".join(lines)) == rows


@given(st.binary(max_size=40) | st.text('url,topic;\t"{}[]#\n ', max_size=40).map(str.encode))
def test_any_bytes_give_whole_rows_or_one_line_of_explanation(read, content):
    for start in (b"", b"url,topic\n", b"\x1f\x8b", b"\xff\xfe"):
        try:
            assert all(len(row) == 2 for row in read(start + content))
        except UserError as error:
            assert "\n" not in str(error)


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("url,topic\na,b\n\ufeffurl,topic\nc,d", [("a", "b"), ("c", "d")]),
        ("# url\ttopic\na\tb\n#c\td\n", [("a", "b")]),
        ('url, topic\n"a" , "b,c" \n', [("a", "b,c")]),
        ('url\ttopic\n"Hi" he said\t5" nails\n', [('"Hi" he said', '5" nails')]),
        ("url,topic\na\nb,c,,\n", [("a", ""), ("b", "c")]),
        ("```csv\nurl,topic\n,#1\n```", [("", "#1")]),
        ("url   topic\na b\n", [("a", "b")]),
        ('{"url": "a", "topic": 7}\n{"url": "b", "topic": null}', [("a", "7"), ("b", "")]),
    ],
)
def test_tables_as_people_type_them(read, content, rows):
    assert read(content) == rows


def test_a_text_may_begin_with_a_hashtag_or_a_heading(read):
    content = 'text,topic\n#goal now,Sport\n# a note\n"# Atoms\n# Ions",Science\n'
    assert read(content, "text", "topic") == [
        ("#goal now", "Sport"),
        ("# Atoms\n# Ions", "Science"),
    ]


def test_aliases_optional_columns_and_no_header(read):
    options = {"aliases": {"url": ["page address"]}, "optional": ["text"]}
    assert read("Page_Address;topic\na;b", **options) == [("a", "b", "")]
    assert read("Title\nb\ta\nd\tc", headerless=["topic", "url"]) == [("a", "b"), ("c", "d")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "names url and topic, but it is empty"),
        ("url,label\na,b", "names url and topic, but it begins 'url,label'"),
        ("url,topic\n\na,b,c", "line 3 has 3 cells, not 2"),
        ('url,topic\na,"b\nc,d\n', "line 2 has a double quote"),
        ('{"url": "a", "topic": "b"}\n{"url"', "line 2 is not a JSON object"),
        ('[\n  {\n"url": "a"}]', "line 1 is not a JSON object"),
        ("url,topic\na,café".encode("cp1252"), "CSV UTF-8"),
        ("url,topic\na,b".encode("utf-16-le"), "line 1 holds a NUL byte"),
        (b"PK\x03\x04rest", "Excel workbook"),
        (gzip.compress(b"url,topic\na,b\n")[:-9], "cut short"),
        (gzip.compress(b"a" * 2000), "line 1 is over 1,000 characters"),
    ],
    ids=range(11),
)
def test_what_cannot_be_read_is_explained(read, content, cause, monkeypatch):
    monkeypatch.setattr(text, "MAX_LINE", 1000)
    with pytest.raises(UserError, match=cause):
        read(content)
