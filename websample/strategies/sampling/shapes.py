"""What a URL says about its page before it is fetched."""

from typing import NamedTuple


class Shape(NamedTuple):
    section: str  # the host and the first directory
    folder: str  # the host and all directories
    kind: str  # the file's extension, with "?" if there is a query


def shape_of(url: str) -> Shape:
    path, query, _ = url.partition("://")[2].partition("?")
    folder, _, name = path.removesuffix("/").rpartition("/")
    _, dot, extension = name.rpartition(".")
    if path.endswith("/"):
        kind = "/"
    else:
        kind = (
            extension.lower() if dot and len(extension) <= 5 and extension[-3:-2].isalpha() else ""
        )
    return Shape("/".join(path.split("/", 2)[:-1]), folder or name, kind + query)
