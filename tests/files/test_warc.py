import gzip
import zlib

import pytest

from tests.store.runs import HOME, response, write_warc
from websample.errors import UserError
from websample.files.text import Damaged
from websample.files.warc import read_warc

BODY = b"<p>words</p>" * 20
PACKED = gzip.compress(BODY)


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (PACKED, {"content_encoding": "gzip"}),
        (zlib.compress(BODY), {"content_encoding": "deflate"}),
        (BODY, {"content_encoding": "gzip", "transfer_encoding": "chunked"}),  # stored decoded
        (
            b"%x\r\n%b\r\n0\r\n\r\n" % (len(PACKED), PACKED),
            {"content_encoding": "GZIP", "transfer_encoding": "chunked"},
        ),
    ],
    ids=range(4),
)
def test_bodies_are_decoded(tmp_path, body, headers):
    [found] = read_warc(write_warc(tmp_path / "a.warc", [response(HOME, body, **headers)]))
    assert (found.body, found.headers) == (BODY, {"content-type": "text/html"})


def test_only_http_answers_are_given_however_the_file_is_packed(tmp_path):
    records = [
        (HOME, "request", "application/http; msgtype=request", b"GET / HTTP/1.1\r\n\r\n"),
        ("dns:site.test", "response", "text/dns", b"127.0.0.1"),
        response("HTTP://Site.Test:80/#top", BODY, 404),
        (f"{HOME}saved", "resource", "text/html", BODY),
    ]
    plain, whole = write_warc(tmp_path / "a.warc", records), tmp_path / "whole"
    whole.write_bytes(gzip.compress(plain.read_bytes()))
    for path in (plain, whole, write_warc(tmp_path / "a.warc.gz", records)):
        found = [(one.url, one.status, one.body) for one in read_warc(path)]
        assert found == [(HOME, 404, BODY), (f"{HOME}saved", 200, BODY)]


def test_a_body_is_unpacked_only_up_to_the_limit(tmp_path):
    records = [response(HOME, gzip.compress(bytes(10**6)), content_encoding="gzip")]
    records += [response(HOME, bytes(10**5)), response(HOME, BODY)]
    found = read_warc(write_warc(tmp_path / "a.warc", records), max_bytes=5000)
    assert [len(one.body) for one in found] == [5001, 5001, len(BODY)]


@pytest.mark.parametrize("name", ["a.warc", "a.warc.gz"])
def test_a_cut_anywhere_in_a_record_is_noticed(tmp_path, name):
    first = write_warc(tmp_path / name, [response(HOME, BODY)]).read_bytes()
    for cut in range(10, len(first) - 4, 3):
        (tmp_path / name).write_bytes(first + first[:cut])
        bodies = []
        with pytest.raises(Damaged):
            for found in read_warc(tmp_path / name):
                bodies.append(found.body)
        assert set(bodies) == {BODY}, cut


def test_another_kind_of_file_is_named(tmp_path):
    (tmp_path / "page.html").write_bytes(BODY)
    with pytest.raises(UserError, match=r"page\.html is not a WARC"):
        list(read_warc(tmp_path / "page.html"))


def test_archives_by_other_tools(public_data):
    sizes = {
        "whirlwind.warc.gz": 72848,
        "example-iana.org-chunked.warc": 7223,
        "example.warc": 1270,
    }
    for name, size in sizes.items():
        [found] = read_warc(public_data / "formats" / name)
        assert len(found.body) == size and found.body.rstrip().endswith(b"</html>")
