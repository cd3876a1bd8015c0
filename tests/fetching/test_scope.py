import pytest

from tests.support.crawling import crawl
from tests.support.site import Site, page, redirect
from websample.fetching.scope import Scope


@pytest.mark.parametrize(
    ("scope", "url", "inside"),
    [
        ("site", "https://example.org/a", True),
        ("site", "http://blog.example.org/", False),
        ("site", "http://example.org:8080/", False),
        ("domain", "http://blog.example.org/", True),
        ("domain", "http://example.org.evil.test/", False),
        ("example.org/docs/", "http://www.example.org/docs/a", True),
        ("example.org/docs/", "https://example.org/blog/", False),
        ("https://example.org", "https://example.org.evil.test/", False),
        ("web", "http://other.test/", True),
    ],
)
def test_membership(scope, url, inside):
    members = Scope(scope)
    members.widen("http://www.example.org/docs/")
    assert (url in members) is inside


def test_a_site_is_its_seed_after_redirects(tmp_path):
    with (
        Site() as outside,
        Site({"/": page("/a", "/out"), "/a": page(), "/out": redirect(outside.url)}) as new,
        Site({"/": redirect(new.url)}) as old,
    ):
        crawl("bfs_levels", tmp_path / "s.db", seeds=old.url, scope="site")
    assert sorted(new.paths) == ["/", "/a", "/out"]
    assert outside.log == []
