import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from websample.pages.document import Document
from websample.pages.domains import domain_of
from websample.pages.urls import canonical, hostname_of, typed_url


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("HTTP://Example.ORG:80", "http://example.org/"),
        ("https://example.org.:443/a/./b/../c#part", "https://example.org/a/c"),
        ("http://bücher.example/", "http://xn--bcher-kva.example/"),
        ("http://a.test/%7eme/caf%c3%a9", "http://a.test/~me/caf%C3%A9"),
        ("http://a.test/~me/café", "http://a.test/~me/caf%C3%A9"),
        ("http://a.test/Mercury_%28planet%29", "http://a.test/Mercury_(planet)"),
        ("http://a.test/a%2Fb?q=a%26b", "http://a.test/a%2Fb?q=a%26b"),
        ("http://a.test/100%", "http://a.test/100%25"),
        ("http://a.test/?utm_source=x&id=7&fbclid=y", "http://a.test/?id=7"),
        ("http://a.test/p;jsessionid=1A?PHPSESSID=2", "http://a.test/p"),
        ("http://a.test/?sid=7&s=word", "http://a.test/?sid=7&s=word"),
        ("http://name:secret@a.test/", "http://a.test/"),
        ("http://[bad", None),
        ("file:///etc/passwd", None),
        ("javascript:void(0)", None),
    ],
)
def test_spellings(written, meant):
    assert canonical(written) == meant


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" example.org ", "https://example.org/"),
        ("example.org:8443/a", "https://example.org:8443/a"),
        ("localhost:8000", "http://localhost:8000/"),
        ("127.0.0.1:8000/docs", "http://127.0.0.1:8000/docs"),
        ("two words", None),
    ],
)
def test_urls_as_people_type_them(typed, meant):
    assert typed_url(typed) == meant


PIECES = [*"/?#&=;:@. \\%aé\t", "..", "%2e", "%41", "%2F", "%25", "//", "http:", "utm_a=1"]
hrefs = st.lists(st.sampled_from([*PIECES, ";jsessionid=1"]), max_size=10).map("".join)
BASE = "http://a.test/folder/page?x=1/2"


@given(hrefs)
def test_a_canonical_url_is_its_own_canonical_form(href):
    url = canonical(href, BASE)
    assert url is None or canonical(url) == url


@given(hrefs)
def test_a_document_resolves_links_as_the_plain_function_does(href):
    assert Document(BASE, "").resolve(href) == canonical(href, BASE)


@pytest.mark.parametrize(
    ("host", "domain"),
    [
        ("www.example.co.uk", "example.co.uk"),
        ("docs.someone.github.io", "someone.github.io"),
        ("wiki.team.corp", "team.corp"),
        ("192.0.2.1:8080", "192.0.2.1"),
        ("[2001:db8::1]", "2001:db8::1"),
        ("intranet", "intranet"),
    ],
)
def test_domains(host, domain):
    assert domain_of(f"http://{host}/") == domain


def test_the_public_suffix_cases(public_data):
    text = (public_data / "formats/public-suffix-tests.txt").read_text()
    cases = re.findall(r"^checkPublicSuffix\('(\w[^']*)', '([^']+)'\)", text, re.M)
    cases += re.findall(r"^(\w\S*) (?!null)(\S+)$", text, re.M)
    assert len(cases) > 40
    for host, domain in cases:
        assert domain_of(canonical(f"http://{host}")) == hostname_of(canonical(f"http://{domain}"))


def test_the_whatwg_cases(public_data):
    cases = json.loads((public_data / "formats/urltestdata.json").read_text())
    cases = [case for case in cases if isinstance(case, dict)]
    assert len(cases) > 500
    for case in cases:
        if not re.search("[\ud800-\udfff]", case["input"]):
            expected = None if case.get("failure") else canonical(case["href"])
            assert canonical(case["input"], case["base"]) == expected, case
