"""A check for markup that would take an HTML parser minutes."""

import re

MAX_NESTING = 5000
_MAX_ATTRIBUTES = 5000

# Void elements, those that the next of their kind closes, and SVG's self-closing shapes.
_NEVER_NESTS = re.compile(
    r"a|area|base|br|col|dd|dt|embed|hr|img|input|li|link|meta|option|p|param|source|td|th|tr"
    r"|track|wbr|path|circle|rect|line|polygon|use|stop"
)
_TAG = re.compile(r"<(/?)([a-zA-Z][^\s/<>]*)")
_LONG_TAG = re.compile(r"<[a-zA-Z][^<>]{10000,}")
_QUOTED = re.compile(r"""="[^"]*"|='[^']*'""")


def too_tangled(html: str) -> bool:
    """Whether elements nest too deeply or one has too many attributes: both cost their square."""
    if len(html) < 100_000:
        return False
    for tag in _LONG_TAG.findall(html):
        tag = _QUOTED.sub("", tag).partition('="')[0].partition("='")[0]
        if len(tag.split()) > _MAX_ATTRIBUTES:
            return True
    if html.count("<") < 4 * MAX_NESTING:
        return False
    open_elements: dict[str, int] = {}
    depth = 0
    for closes, name in _TAG.findall(html):
        name = name.lower()
        if not closes and not _NEVER_NESTS.fullmatch(name):
            open_elements[name] = open_elements.get(name, 0) + 1
            depth += 1
            if depth > MAX_NESTING:
                return True
        elif closes and open_elements.get(name):
            open_elements[name] -= 1
            depth -= 1
    return False
