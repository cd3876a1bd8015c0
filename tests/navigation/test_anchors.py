import pytest

from websample.pages.anchors import anchors
from websample.pages.document import Document


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("a b c <a href=x>Why <b>so</b></a> d e f", [("b c", "Why so", "d e")]),
        ("<a href=x>one</a><a href=y>two</a>", [("", "one", "two"), ("one", "two", "")]),
        ("<a href=x>first</a> <a href='x#part'>second</a>", [("", "first", "second")]),
        ("<a href=x><img></a> a <a href=x>named</a>", [("a", "named", "")]),
        ("a <a href=x><img alt='A cat'></a>", [("a", "A cat", "")]),
        ("<a href=x aria-label=Close></a>", [("", "Close", "")]),
        (
            "<a href=#top>top</a> <a href=mailto:a@b>mail</a> <a href=x>x</a>",
            [("top mail", "x", "")],
        ),
        ("a<script>var b</script><a href=x>&lt;c&gt;</a><style>d{}</style>", [("a", "<c>", "")]),
        ("<nav><a href=x>menu</a></nav>", [("", "menu", "")]),
        ("<a href=x>a<object><a href=y>b</a></object></a> c", [("", "a", "b c"), ("a", "b", "c")]),
        ("<frameset></frameset>", []),
    ],
)
def test_each_link_gets_its_anchor_and_the_words_around_it(html, expected):
    document = Document("http://a.test/", html)
    assert anchors(document, reach=2) == expected
    assert len(document.links) == len(expected)


def test_finding_anchors_leaves_the_document_as_it_was():
    html = "<p>Some <a href=x><img alt=hidden></a> words</p>"
    document = Document("http://a.test/", html, keep_markup=True)
    anchors(document)
    assert document.tree.html == Document("http://a.test/", html).tree.html
