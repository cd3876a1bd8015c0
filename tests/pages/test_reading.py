import lxml.html
import pytest

from tests.support.site import page
from websample.files.warc import read_warc
from websample.pages.document import Document
from websample.pages.reading import read_response
from websample.pages.urls import canonical

URL = "http://a.test/folder/page"


def read(html, url=URL, **headers):
    headers = {"content-type": "text/html"} | {k.replace("_", "-"): v for k, v in headers.items()}
    return read_response(url, 200, headers, html if isinstance(html, bytes) else html.encode())


def test_links_are_distinct_targets_without_fragments_or_the_page_itself():
    html = page("x#1", "x#2", "/folder/x", "#top", "page", "", "tel:1", "//b.test", " y ")
    assert read(html).links == [
        "http://a.test/folder/x",
        "http://b.test/",
        "http://a.test/folder/y",
    ]


def test_links_follow_the_base_element():
    assert read(page("x", head="<base target=_top><base href=/b/>")).links == ["http://a.test/b/x"]


@pytest.mark.parametrize(
    ("body", "content_type", "title"),
    [
        ("<title>Café “x”".encode("cp1252"), "text/html; charset=ISO-8859-1", "Café “x”"),
        ("<meta charset=shift_jis><title>日本語".encode("shift_jis"), "text/html", "日本語"),
        ("<title>Привет".encode("utf-16"), "text/html; charset=koi8-r", "Привет"),
        ("<title>Un café très noir</title>".encode("cp1252"), "text/html", "Un café très noir"),
    ],
)
def test_legacy_encodings_read_as_in_a_browser(body, content_type, title):
    assert read(body, content_type=content_type).fields["title"] == title


def test_a_link_is_nofollow_only_if_every_anchor_to_it_is():
    html = "<a rel='ugc NOFOLLOW' href=a></a><a rel=nofollow href=b></a><a href=./b#c></a>"
    assert read(html).nofollow == ["http://a.test/folder/a"]


@pytest.mark.parametrize(
    ("header", "noindex"),
    [
        ("noindex", True),
        ("max-snippet: 20, none", True),
        ("websample: noindex", True),
        ("otherbot: nofollow, noindex", False),
    ],
)
def test_the_robots_header(header, noindex):
    assert read(page(), x_robots_tag=header).fields["noindex"] is noindex


@pytest.mark.parametrize(
    "head",
    [
        '<meta http-equiv=refresh content="300; url=/news">',
        '<meta http-equiv=refresh content="5">',
        '<noscript><meta http-equiv=refresh content="0; url=/no-js"></noscript>',
    ],
)
def test_refreshes_that_are_no_redirects(head):
    assert read(page(head=head)).outcome == "fetched"


def identity(path, title="Shoes", canonical_path=None, host="http://a.test"):
    head = f'<link rel=canonical href="{canonical_path}">' if canonical_path else ""
    return read(page(title=title, head=head), host + path).identity


def test_copies_share_an_identity():
    assert identity("/a/") == identity("/a") == identity("/a/index.html", host="https://www.a.test")
    assert identity("/shoes") == identity("/sale/shoes?ref=mail", canonical_path="/shoes")


def test_mistaken_canonical_links_merge_nothing():
    assert identity("/") != identity("/about", canonical_path="/")
    assert identity("/") != identity("/index.php?id=7", canonical_path="/")
    assert identity("/list") != identity("/list?page=2", canonical_path="/list")
    assert identity("/shoes") != identity("/boots", "Boots", canonical_path="/shoes")


@pytest.mark.parametrize(
    ("html", "tangled"),
    [
        ("<div>" * 30_000 + "</div>" * 30_000, True),
        ("<DIV></x>" * 30_000, True),
        ("<ul><li>" * 30_000, True),
        ("<div><p>text<br></div>" * 30_000, False),
        ("<table>" + "<tr><td>1<td>2" * 30_000, False),
        ('<path d="' + "1 2 " * 50_000 + '">', False),
        ("<p>" + "word " * 50_000, False),
        ("<script>" + "a b " * 50_000 + "</script>", False),
        ("<p title='>' " + " ".join(f"a{n}" for n in range(50_000)) + ">", True),
        ("no tags " * 50_000, False),
    ],
    ids=range(10),
)
def test_tangled_markup(html, tangled):
    assert Document("http://a.test/", html).too_tangled is tangled


def test_links_equal_a_plain_reference_on_real_pages(public_data):
    differing = pages = 0
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True)
    for record in read_warc(public_data / "modern-pages/pages.warc.gz"):
        document = Document.from_bytes(record.url, record.body, record.content_type)
        assert not document.too_tangled
        tree = lxml.html.fromstring(document.html.encode(), parser=parser)
        base = canonical(next(iter(tree.xpath("//base/@href")), ""), record.url)
        hrefs = tree.xpath("//a[not(ancestor::template)]/@href")
        pages += 1
        differing += {canonical(href, base) for href in hrefs} - {None, record.url} != set(
            document.links
        )
    assert (pages, differing) == (373, 0)
