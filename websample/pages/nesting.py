"""A check for markup that would take an HTML parser minutes."""

import re

import numpy as np

MAX_NESTING = 5000
_MAX_ATTRIBUTES = 5000
_LESS_THAN, _SLASH = b"</"

# Tags are told apart by three letters. These are void, or are closed by the next of their kind,
# or are SVG shapes that close themselves.
_NEVER_NESTS = {
    int.from_bytes(name.ljust(3, b"\0"))
    for name in re.findall(
        rb"\w+", b"a are br col dd dt hr img inp li lin met opt p sou td th tr wbr pat cir rec use"
    )
}
_NAME_BYTES = np.array([ord(chr(b).lower()) * chr(b).isalnum() for b in range(128)] + [0] * 128)
_VALUES = re.compile(rb"""="[^"]*"?|='[^']*'?""")
_SHORT_TAG = re.compile(rb"""(?:="[^"]*"|='[^']*'|[^"'>]){0,300}+>""")


def too_tangled(html: bytes) -> bool:
    """Whether elements nest too deeply or one has too many attributes: both cost their square."""
    if len(html) < 100_000:
        return False
    codes = np.frombuffer(html, np.uint8)
    starts = np.flatnonzero(codes[:-4] == _LESS_THAN)
    ends = np.append(starts[1:], len(html))
    for tag in np.flatnonzero(ends - starts > 2 * _MAX_ATTRIBUTES):
        if _SHORT_TAG.match(html, starts[tag], ends[tag]):  # before a long script or text
            continue
        inside = _VALUES.sub(b" ", html[starts[tag] : ends[tag]]).partition(b">")
        if inside[1] and len(inside[0].split()) > _MAX_ATTRIBUTES:
            return True
    if len(starts) < 4 * MAX_NESTING:
        return False
    closes = codes[starts + 1] == _SLASH
    first, second, third = (_NAME_BYTES[codes[starts + closes + n]] for n in (1, 2, 3))
    names = (first << 16 | second << 8 | third * (second > 0)) * (first >= ord("a"))
    depth = 0
    for name, tags in zip(*np.unique(names, return_counts=True), strict=True):
        if name and tags > MAX_NESTING / 20 and name not in _NEVER_NESTS:
            balance = np.cumsum(np.where(closes[names == name], -1, 1))
            depth += int((balance - np.minimum.accumulate(balance)).max())
    return depth > MAX_NESTING
