import ast
import re

import pytest

from websample.fetching.robots import Rules


@pytest.mark.parametrize(
    ("robots", "path", "allowed"),
    [
        (b"\xef\xbb\xbfUser-agent: *\nDisallow: /", "/a", False),
        (b"User-agent: *\rDisallow: /a\r", "/a", False),
        (b"User-agent: *\nDisallow: /\n\nUser-agent: WebSample\nAllow: /", "/a", True),
        (b"User-agent: *\nDisallow: /a\nAllow: /a/b", "/a/b/c", True),
        (b"User-agent: *\nDisallow: /*.php$", "/x.php", False),
        (b"User-agent: *\nDisallow: /*.php$", "/x.php?id=1", True),
        (b"User-agent: *\nDisallow: /caf\xc3\xa9", "/caf%C3%A9", False),
        (b"# caf\xe9\nUser-agent: *\nDisallow: /a", "/a", False),
        (b"<html>not a robots file</html>", "/a", True),
    ],
)
def test_rules(robots, path, allowed):
    assert Rules.from_body(robots).allows(f"http://a.test{path}", "websample") is allowed


def _bytes(literals):
    return b"".join(
        ast.literal_eval("b" + "".join(c if c.isascii() else repr(c.encode())[2:-1] for c in part))
        for part in re.findall(r'"(?:[^"\\]|\\.)*"', literals)
    )


def test_googles_standard_cases(public_data):
    strings = r'((?:\s*"(?:[^"\\]|\\.)*")+)'
    expectation = rf"testurl:{strings}\s*useragent:{strings}\s*expected_outcome: (\w+)([^}}]*)"
    cases, misses = 0, []
    for file in sorted((public_data / "formats/robots").glob("*.textproto")):
        for block in file.read_text().split("robotstxt:")[1:]:
            rules = Rules.from_body(_bytes(re.match(strings, block)[1]))
            for url, agent, outcome, rest in re.findall(expectation, block):
                url, agent = _bytes(url).decode(), _bytes(agent).decode()
                if "GOOGLE_SPECIFIC" not in rest:
                    cases += 1
                    if rules.allows(url, agent) != (outcome == "ALLOWED"):
                        misses.append((file.stem, url, agent, outcome))
    assert cases > 100
    # Google compares these paths undecoded, where RFC 9309 (2.2.2) decodes them first.
    assert [name for name, *_ in misses] == ["non-ascii-paths"] * 3
