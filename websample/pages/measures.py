"""A user's own property of a page: a CSS selector, a regular expression or a Python function."""

import math
import re
from collections.abc import Callable

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from websample.errors import UserError
from websample.files.code import load_object
from websample.pages.document import Document

Measure = Callable[[Document], float | None]

FORMS = "css:SELECTOR, regex:PATTERN, text:PATTERN or python:FILE.py:FUNCTION"
_FUNCTION = re.compile(r".+\.py:\w+|[\w.]+:\w+")


def measure_of(spec: str) -> Measure:
    """A function that gives a page's value: 1 or 0 for a test, None if it does not apply."""
    form, _, rest = spec.strip().partition(":")
    match form.lower():
        case "css":
            return _selector(rest)
        case "regex" | "re":
            in_html = _pattern(rest)
            return lambda page: float(bool(in_html.search(page.html)))
        case "text":
            in_text = _pattern(rest)
            return lambda page: float(bool(in_text.search(" ".join(page.text.split()))))
        case "python" | "py":
            return _function(rest)
    try:
        return _selector(spec)
    except UserError:
        if _FUNCTION.fullmatch(spec):
            return _function(spec)
        raise


def _selector(selector: str) -> Measure:
    try:
        LexborHTMLParser("").css_first(selector)
    except (SelectolaxError, ValueError):
        raise UserError(f"{selector!r} is not a CSS selector: a measure is {FORMS}") from None
    return lambda page: float(page.tree.css_first(selector) is not None)


def _pattern(pattern: str) -> re.Pattern[str]:
    if not pattern:
        raise UserError(f"the measure's pattern is empty: a measure is {FORMS}")
    try:
        return re.compile(pattern)
    except re.error as error:
        raise UserError(f"{pattern!r} is not a regular expression ({error}): correct it") from None


def _function(spec: str) -> Measure:
    function = load_object(spec)
    if not callable(function):
        raise UserError(f"the measure {spec!r} is not a function: name one that takes a page")
    return checked(function, spec)


def checked(function: Callable[[Document], object], name: str) -> Measure:
    """A user's function as a measure. Its failure on a page is a `UserError`."""

    def measure(page: Document) -> float | None:
        try:
            value = function(page)
            number = math.nan if value is None else float(value)  # type: ignore[arg-type]
        except Exception as error:
            raise UserError(
                f"the measure {name} failed on {page.url} ({error!r}): "
                "it must return True, False, a number or None"
            ) from error
        return number if math.isfinite(number) else None

    return measure
