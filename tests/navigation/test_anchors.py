import pytest

from websample.pages.anchors import CLOSE, EDGE, OPEN, marked_text
from websample.pages.document import Document


@pytest.mark.parametrize(
    ("html", "expected", "links"),
    [
        ("a <a href=x>Why <b>so</b></a> d", "a [ Why so ] d", [0]),
        ("<a href=x>one</a><a href=y>two</a>", "[ one ] [ two ]", [0, 1]),
        ("<a href=x>first</a> <a href='x#part'>second</a>", "[ first ] second", [0]),
        ("<a href=x><img></a> a <a href=x>named</a>", "[ ] a [ named ]", [0, 0]),
        ("a <a href=x><img alt='A cat'></a>", "a [ A cat ]", [0]),
        ("<a href=x aria-label=Close></a>", "[ Close ]", [0]),
        ("<a href=#top>top</a> <a href=mailto:a@b>mail</a> <a href=x>x</a>", "top mail [ x ]", [0]),
        ("a<script>var b</script><a href=x>&lt;c&gt;</a><style>d{}</style>", "a [ <c> ]", [0]),
        ("<nav><a href=x>menu</a></nav>", "[ menu ]", [0]),
        ("a<p>b <a href=x>c</a> <a href=y>d</a></p>e", "a | b [ c ] [ d ] | e", [0, 1]),
        ("<frameset></frameset>", "", []),
    ],
)
def test_each_link_is_marked_at_its_first_anchor_with_words(html, expected, links):
    text, marked = marked_text(Document("http://a.test/", html))
    shown = text.translate(str.maketrans(OPEN + CLOSE + EDGE, "[]|"))
    assert (" ".join(shown.split()), marked) == (expected, links)


def test_finding_anchors_leaves_the_document_as_it_was():
    html = "<p>Some <a href=x><img alt=hidden></a> words</p>"
    document = Document("http://a.test/", html, keep_markup=True)
    marked_text(document)
    assert document.tree.html == Document("http://a.test/", html).tree.html
