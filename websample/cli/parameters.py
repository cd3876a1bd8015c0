"""Command-line options made from a function's keyword-only parameters."""

import argparse
from collections.abc import Callable
from inspect import Parameter, signature
from math import isfinite
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from websample.analyses.data import RunData

_PREFIX = "parameter_"


class _RunName(str):
    """Stands for a run until the store is open."""


def add_parameters(parser: argparse.ArgumentParser, function: Callable[..., Any]) -> None:
    hints = get_type_hints(function, include_extras=True)
    for name, parameter in signature(function).parameters.items():
        if parameter.kind is not Parameter.KEYWORD_ONLY:
            continue
        kind, purpose = _unwrap(hints[name])
        required = parameter.default is Parameter.empty
        if not required and parameter.default is not None and parameter.default is not False:
            purpose += f" (default: {parameter.default})"
        parser.add_argument(
            f"--{name.replace('_', '-')}",
            dest=_PREFIX + name,
            required=required,
            default=argparse.SUPPRESS,
            help=purpose.replace("%", "%%"),
            **_conversion(kind, name, parameter.default),
        )


def given_parameters(
    arguments: argparse.Namespace, open_run: Callable[[str], RunData]
) -> dict[str, Any]:
    return {
        key.removeprefix(_PREFIX): open_run(str(value)) if isinstance(value, _RunName) else value
        for key, value in vars(arguments).items()
        if key.startswith(_PREFIX)
    }


def _unwrap(hint: Any, purpose: str = "") -> tuple[Any, str]:
    """The type inside `Annotated` and `| None`, and the annotation's help text."""
    if get_origin(hint) is Annotated:
        return _unwrap(*get_args(hint)[:2])
    if get_origin(hint) in (Union, UnionType):
        return _unwrap(next(kind for kind in get_args(hint) if kind is not NoneType), purpose)
    return hint, purpose


def _conversion(kind: Any, name: str, default: Any) -> dict[str, Any]:
    if kind is bool:
        return {"action": "store_true" if default is False else argparse.BooleanOptionalAction}
    if get_origin(kind) is Literal:
        return {"choices": get_args(kind), "type": type(get_args(kind)[0])}
    if kind is RunData:
        return {"type": _RunName, "metavar": "RUN"}
    return {"type": number if kind is float else kind, "metavar": name.upper()}


def number(text: str) -> float:
    """A finite float. argparse quotes this function's name when it refuses a value."""
    if not isfinite(value := float(text)):
        raise ValueError(text)
    return value
