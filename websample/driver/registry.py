"""Finds the stored run that a command resumes, or starts a new one."""

import platform
import re
import secrets
from collections.abc import Collection
from hashlib import blake2b
from itertools import count
from typing import Any

import orjson
import scrapy

from websample import __version__
from websample.analyses.data import RunInfo
from websample.errors import UserError
from websample.pages.urls import hostname_of
from websample.store.base import Store
from websample.store.liveness import INTERRUPTED, now
from websample.store.open import redacted
from websample.topics.card import ModelCard

_FREE_TO_DIFFER = ("run", "pages", "model")  # the model is compared by its identity, not its path


def open_run(
    store: Store,
    spider: str,
    arguments: dict[str, Any],
    given: Collection[str],
    model: ModelCard,
    *,
    joins: bool = False,
) -> RunInfo:
    """`given` names the arguments that the user typed. One that `joins` never starts afresh."""
    arguments = {name: _without_secret(value) for name, value in arguments.items()}
    name = arguments["run"] or _default_name(store, spider, arguments, model, joins)
    versions = {
        "websample": __version__,
        "scrapy": scrapy.__version__,
        "python": platform.python_version(),
    }
    seed = arguments["random_seed"] if "random_seed" in given else secrets.randbelow(10**9)
    arguments |= {"run": name, "random_seed": seed}
    info = RunInfo(name, spider, arguments, model, versions, now(), now())
    stored = None if store.create_run(info) else store.run_info(name)
    if stored is None:
        return info
    for own in {"random_seed", "pages"} - set(given):
        arguments[own] = stored.arguments.get(own)
    _refuse_changes(stored, info)
    stored.arguments["pages"], stored.end_reason = arguments["pages"], None
    store.update_run(name, arguments=stored.arguments, end_reason=None, updated=now())
    return stored


def _without_secret(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    return re.sub(r"(?:https?|mongodb(?:\+srv)?)://\S+", _redacted_match, value)


def _redacted_match(uri: re.Match[str]) -> str:
    return redacted(uri[0]) if re.match(r"[^/]*//[^/]*@", uri[0]) else uri[0]


def _default_name(
    store: Store, spider: str, arguments: dict[str, Any], model: ModelCard, joins: bool
) -> str:
    """The same command gets the same name until that run is finished, so that it resumes."""
    fixed = {name: value for name, value in arguments.items() if name not in _FREE_TO_DIFFER}
    digest = blake2b(orjson.dumps([spider, fixed, model.identity]), digest_size=3).hexdigest()
    stem = f"{hostname_of(arguments['seeds'][0]).removeprefix('www.')}-{digest}"
    name, latest = stem, None
    for number in count(2):
        found = store.run_info(name)
        if found is None or joins:
            break
        name, latest = f"{stem}-{number}", found
    if latest:
        unfinished = (latest.end_reason or INTERRUPTED).startswith(INTERRUPTED)
        budget = latest.arguments["pages"]
        if arguments["pages"] > budget or (unfinished and arguments["pages"] == budget):
            return latest.name
    return name


def _refuse_changes(stored: RunInfo, wanted: RunInfo) -> None:
    name, cure = stored.name, "Repeat its arguments, or give another run name"
    if stored.spider != wanted.spider:
        raise UserError(f"the run {name} was made by {stored.spider}, not {wanted.spider}. {cure}")
    for key, value in wanted.arguments.items():
        before = stored.arguments.get(key, value)
        if key not in _FREE_TO_DIFFER and before != value:
            change = "other seeds" if key == "seeds" else f"{key}={before}, not {value}"
            raise UserError(f"the run {name} was started with {change}. {cure}")
    if wanted.arguments["pages"] < stored.arguments["pages"]:
        raise UserError(
            f"the run {name} has pages={stored.arguments['pages']}, which can only grow"
        )
    if stored.model and wanted.model and stored.model.identity != wanted.model.identity:
        raise UserError(
            f"the run {name} uses the model {stored.model.name} ({stored.model.identity[:8]}), not "
            f"{wanted.model.name} ({wanted.model.identity[:8]}). Give the same model file"
        )
