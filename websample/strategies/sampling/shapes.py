"""What a URL says about its page before it is fetched."""

import re
from sys import intern
from typing import NamedTuple

_EXTENSION = re.compile(r"\.([a-z][a-z0-9]{1,4})$")
_NUMBER = re.compile(r"/\d+(?=/|$)")
_HUB_WORD = re.compile(r"index|sitemap|contents|\btoc|archive|list|categor|overview|summary|\ball")
_INDEX_NAMES = ("index", "default", "home", "main", "sitemap")


class Shape(NamedTuple):
    section: str  # the host and the first directory
    folder: str  # the host and all directories, with # for a number; `a/b/` is an entry of `a`
    kind: str  # the extension or a closing slash, and "?" if there is a query
    name_length: int  # 0 for a name such as index.html
    hub_name: bool  # whether the name suggests a list of pages


def shape_of(url: str) -> Shape:
    path, mark, query = url.partition("://")[2].partition("?")
    folder, _, name = path.removesuffix("/").rpartition("/")
    folder, name = (folder, name.lower()) if folder else (name, "")
    extension = _EXTENSION.search(name)
    kind = "/" if path.endswith("/") else extension[1] if extension else ""
    length = len(query) + (0 if name.startswith(_INDEX_NAMES) else len(name))
    section, hub_name = "/".join(folder.split("/", 2)[:2]), not length or _HUB_WORD.search(name)
    folder = _NUMBER.sub("/#", folder)
    # Interned, since several tables keep these as keys.
    return Shape(intern(section), intern(folder), intern(kind + mark), length, bool(hub_name))
