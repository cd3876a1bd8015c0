import pytest
from hypothesis import given
from hypothesis import strategies as st

from websample.errors import UserError
from websample.files.lists import read_edges, read_lines, read_urls

A, B, C = "https://a.test/", "https://b.test/", "https://c.test/Boston,_MA;x"
URLS = st.lists(
    st.builds(
        "https://{}.test/{}".format,
        st.sampled_from("abc"),
        st.sampled_from(["", "p", "p,1", "p;q=1,2", "D.C.,_a", "a,b.html", "?q=1&r=2"]),
    ),
    min_size=1,
    max_size=5,
    unique=True,
)


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("lists") / "list"

    def write(content, encoding="utf-8"):
        path.write_bytes(content.encode(encoding))
        return path

    return write


@given(
    URLS,
    st.sampled_from(["", "My seeds\n", "URL\n", "Seeds, March\n\n", "# note\n", "url;;\n"]),
    st.sampled_from(["{}\n", " {} \r\n\r\n", '"{}"\n', "{};;\n", "{}  # why\n", "{}#top\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_a_list_reads_the_same_however_it_was_saved(file, urls, above, line, encoding):
    urls = [*urls, "https://plain.test/"]
    assert read_urls(file(above + "".join(map(line.format, urls)), encoding)) == urls


@given(URLS, st.sampled_from([",", ", ", " ", "\n"]))
def test_joined_urls_part_only_between_urls(urls, joint):
    assert read_urls(joint.join(urls)) == urls


@pytest.mark.parametrize(
    ("text", "urls"),
    [
        ("a.test,B.TEST,a.test,", [A, B]),
        (f"{C},b.test", [C, B]),
        ("a.test/7,1,title.html", [f"{A}7,1,title.html"]),
        ("a.test/list.txt", [f"{A}list.txt"]),
        ("http://127.0.0.1:80,localhost:81", ["http://127.0.0.1/", "http://localhost:81/"]),
    ],
)
def test_typed_urls(text, urls):
    assert read_urls(text) == urls


@pytest.mark.parametrize(
    "content",
    [
        "Name;Address\nFirst;a.test\nSecond;b.test",
        "Export\nurl,title\na.test,One\nb.test,Two",
        '{"url": "a.test"}\n{"url": "b.test"}',
        "a.test, b.test",
    ],
)
def test_urls_in_tables(file, content):
    assert read_urls(file(content)) == [A, B]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("seeds.txt", "cannot read seeds.txt"),
        ("lists/seeds", "neither an http or https URL nor a file"),
        ("ftp://me:hunter2@a.test", "'ftp://a.test' is neither"),
        (" , ", "no URLs"),
    ],
)
def test_mistaken_arguments(text, cause):
    with pytest.raises(UserError, match=cause):
        read_urls(text)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a.test\n\nnot a url\n", "line 3: 'not a url'"),
        ("htp://a.test\nb.test\n", "line 1: 'htp://a.test'"),
        ("a.test/x,Arts\nb.test/y,Science\n", "looks like a table without a header"),
        ("# none\n", "no URLs"),
        ("a\nb", "line 1"),
    ],
)
def test_mistaken_lists(file, content, cause):
    with pytest.raises(UserError, match=cause):
        read_urls(file(content))


def test_a_line_of_a_file_keeps_what_looks_like_a_host_after_a_comma(file):
    assert read_urls(file(f"{A}tags/c,node.js\n")) == [f"{A}tags/c,node.js"]


def test_a_header_says_that_commas_belong_to_the_urls(file):
    assert read_urls(file(f"url\n{A}x,1\n{A}y,2\n")) == [f"{A}x,1", f"{A}y,2"]


def test_lines(file):
    content = '# places\n"Boston, MA";;\r\n\r\n Coeur d\'Alene, ID \n'
    assert read_lines(file(content, "utf-16")) == ["Boston, MA", "Coeur d'Alene, ID"]


@pytest.mark.parametrize(
    "content",
    [
        f"{A}\t{B}\n{B}\t{C}\n",
        f"Links of my site\n\na.test b.test\nb.test   {C}\n",
        f'{A},{B},1\n{B},"{C}",2\n',
        f"first\tsecond\n{A}\t{B}\n{B}\t{C}",
        f"Referring page title\tTarget URL\tReferring page URL\nOne\t{B}\t{A}\nTwo\t{C}\t{B}",
        f'Type,Source,Destination\nHyperlink,{A},{B}\nImage,{A},{A}i.png\nHyperlink,{B},"{C}"',
        f'{{"source": "{A}", "target": "{B}"}}\n{{"source": "{B}", "target": "{C}"}}',
    ],
    ids=range(7),
)
def test_edge_lists_and_vendors_exports(file, content):
    assert list(read_edges(file(content))) == [(A, B), (B, C)]


def test_a_link_to_no_page_keeps_its_source(file):
    assert list(read_edges(file(f"{A}\tmailto:x@a.test\n{B}\t\n"))) == [(A, ""), (B, "")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"{A}\t{B}\n{B}\tnowhere\n", "line 2: 'nowhere'"),
        (f"nowhere\t{A}\n{A}\t{B}\n", "line 1: 'nowhere'"),
        (f"anchor\tother\n{A}\n{B}\n{A}\n", "names source and target"),
        ("source,target\n", "has no links"),
    ],
    ids=range(4),
)
def test_mistaken_edge_lists(file, content, cause):
    with pytest.raises(UserError, match=cause):
        list(read_edges(file(content)))
