"""The analyses there are, and how to call one by its name. Listing them imports none."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from inspect import signature
from typing import TYPE_CHECKING, Any, get_origin, get_type_hints

from websample.errors import UserError

if TYPE_CHECKING:
    from websample.analyses.data import RunData
    from websample.analyses.result import Result

# Each name is a module of this package, with its heading in a report. Reports keep this order.
ANALYSES = {
    "topics": "What the pages are about",
    "size": "How many pages there are",
    "measure": "How many pages pass a test",
    "properties": "What the pages are like",
    "convergence": "Whether the estimate has settled",
    "compare": "How runs differ",
    "harvest": "How much of a crawl is on its topic",
    "clicks": "How many clicks away pages are",
    "geo": "Which places the pages are about",
    "levels": "How pages change with depth",
    "survival": "How long forward walks last",
    "drift": "How walks forget where they began",
    "outcomes": "What could not be fetched",
    "domains": "Which domains hold the pages",
    "citations": "Which topics link to which",
    "locality": "Whether linked pages are alike",
    "degrees": "How many links pages have",
    "ranks": "Which pages are most linked to",
    "confusion": "Which topics the model confuses",
}


@dataclass(frozen=True)
class Analysis:
    name: str
    heading: str
    description: str
    function: Callable[..., Result]
    applies: Callable[[Sequence[RunData]], bool]
    takes_several: bool

    def run(self, runs: Sequence[RunData], **options: Any) -> Result:
        if self.takes_several:
            return self.function(runs, **options)
        if len(runs) != 1:
            raise UserError(f"`{self.name}` takes one run, not {len(runs)}: name just one")
        return self.function(runs[0], **options)


def load(name: str) -> Analysis:
    if name not in ANALYSES:
        raise UserError(f"there is no analysis {name!r}: choose from {', '.join(ANALYSES)}")
    module = import_module(f"websample.analyses.{name}")
    function = getattr(module, name)
    first = next(iter(signature(function).parameters))
    several = get_origin(get_type_hints(function)[first]) is Sequence
    return Analysis(name, ANALYSES[name], module.__doc__ or "", function, module.applies, several)
