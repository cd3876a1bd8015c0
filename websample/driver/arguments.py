"""Spider arguments: the common ones, and their conversion from the strings that Scrapy gives."""

import math
from collections.abc import Mapping
from dataclasses import MISSING, dataclass, fields
from difflib import get_close_matches
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from websample.errors import UserError
from websample.fetching.gate import UrlRules
from websample.fetching.scope import SCOPES, Scope

_BOOLEANS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(
    ("false", "no", "off", "0"), False
)


@dataclass(frozen=True, kw_only=True)
class Arguments:
    """A spider subclasses this, and checks its own ranges in `__post_init__`."""

    seeds: str = ""
    pages: int = 1000
    run: str = ""
    scope: str = "web"
    model: str | None = None
    random_seed: int = 0  # drawn at random for a new run that names none
    url_rules: UrlRules = "standard"

    def __post_init__(self) -> None:
        if self.pages < 1:
            raise UserError(f"pages must be 1 or more, not {self.pages}")
        if not 0 <= self.random_seed < 2**63:
            raise UserError("random_seed must be a whole number from 0 to 2^63")
        if self.scope.lower() in SCOPES:
            object.__setattr__(self, "scope", self.scope.lower())
        Scope(self.scope)


A = TypeVar("A", bound=Arguments)


def parse_arguments(kind: type[A], given: Mapping[str, Any], spider: str) -> A:
    hints = get_type_hints(kind)
    for name in given.keys() - hints.keys():
        close = get_close_matches(name, hints, 1)
        cure = f"Did you mean {close[0]}?" if close else f"It takes {', '.join(hints)}"
        raise UserError(f"{spider} has no argument {name!r}. {cure}")
    for field in fields(kind):
        if field.default is MISSING and field.name not in given:
            raise UserError(f"{spider} needs {field.name}. Add -a {field.name}=...")
    return kind(**{name: _converted(name, hints[name], value) for name, value in given.items()})


def _converted(name: str, kind: Any, value: Any) -> Any:
    if get_origin(kind) in (Union, UnionType):
        if value is None or value == "":
            return None
        kind = next(option for option in get_args(kind) if option is not NoneType)
    text = "\n".join(value) if isinstance(value, list | tuple) else str(value).strip()
    if get_origin(kind) is Literal or kind is bool:
        choices = _BOOLEANS if kind is bool else {str(one): one for one in get_args(kind)}
        if text.lower() not in choices:
            listed = "true or false" if kind is bool else f"one of {', '.join(choices)}"
            raise UserError(f"{name} must be {listed}, not {text!r}")
        return choices[text.lower()]
    if kind not in (int, float):
        return text
    try:
        if math.isfinite(number := kind(text)):
            return number
    except (ValueError, OverflowError):
        pass
    wanted = "a whole number, such as 2000" if kind is int else "a number, such as 0.5"
    raise UserError(f"{name} must be {wanted}, not {text!r}")
