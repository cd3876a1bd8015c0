"""The built-in topics. Each file in leaves/ is a top-level topic.

A leaf is a line `Path: description`, followed by indented lines of words that its pages use.
"""

from dataclasses import dataclass
from pathlib import Path


@dataclass
class Leaf:
    topic: str
    description: str
    keywords: str = ""

    @property
    def text(self) -> str:
        return f"{self.topic.partition('/')[2]} {self.description} {self.keywords}"


def read_taxonomy() -> list[Leaf]:
    leaves: list[Leaf] = []
    for path in (Path(__file__).parent / "leaves").glob("*.txt"):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith(" "):
                leaves[-1].keywords += line
            elif line:
                name, description = line.split(": ", 1)
                leaves.append(Leaf(f"{path.stem}/{name}", description))
    return sorted(leaves, key=lambda leaf: leaf.topic)
