"""List the runs of a store, watch them, show one, copy one to another store, or delete them."""

from __future__ import annotations

import argparse
import time
from typing import TYPE_CHECKING, Any

from websample.cli.options import add_store
from websample.errors import UserError

if TYPE_CHECKING:
    from rich.table import Table

    from websample.analyses.data import RunInfo
    from websample.store.base import Store

EXAMPLES = """\
examples:
  websample runs
  websample runs --watch
  websample runs show mine
  websample runs copy mine --to mongodb://localhost/websample
  websample runs delete mine"""

_HEADINGS = ("Run", "Spider", "State", "Requested", "Fetched", "Pages/s", "Workers", "Started")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("action", nargs="?", default="list", choices=["list", "show", "copy", "delete"])
    add("names", metavar="RUN", nargs="*", help="the runs to act on")
    add("--json", action="store_true", help="list: one JSON object a run")
    add("--watch", action="store_true", help="list: refresh until no run is running")
    add("--to", metavar="STORE", help="copy: a file or a mongodb:// URI (default: the same store)")
    add("--run", metavar="NAME", help="copy: the copy's name (default: the same)")
    add("--force", action="store_true", help="delete: even a run that is running")
    add_store(parser)


def run(arguments: argparse.Namespace) -> None:
    from websample.store.open import open_store

    action = arguments.action
    if action != "list" and not arguments.names:
        raise UserError(f"name the run to {action}, as `websample runs` lists it")
    with open_store(arguments.store) as store:
        {"list": _list, "show": _show, "copy": _copy, "delete": _delete}[action](store, arguments)


def _chosen(store: Store, names: list[str]) -> list[RunInfo]:
    infos = {info.name: info for info in store.runs()}
    for name in names:
        if name not in infos:
            raise store.no_such_run(name)
    return [infos[name] for name in dict.fromkeys(names or infos)]


def _list(store: Store, arguments: argparse.Namespace) -> None:
    from rich.console import Console
    from rich.live import Live

    from websample.files.output import json_bytes
    from websample.store.liveness import state_of

    console = Console()
    if not console.is_terminal:
        console.width = 10_000  # a row stays on one line for grep
    redraw = arguments.watch and console.is_terminal and not arguments.json
    live = Live(console=console, auto_refresh=False)
    try:
        while True:
            infos = _chosen(store, arguments.names)
            if arguments.json:
                for info in infos:
                    print(json_bytes(_summary(info)).decode(), flush=True)
            elif redraw:
                live.start()
                live.update(_table(infos), refresh=True)
            else:
                console.print(_table(infos) if infos else "There are no runs yet.")
            if not arguments.watch or "running" not in map(state_of, infos):
                return
            time.sleep(2)
    finally:
        live.stop()


def _summary(info: RunInfo) -> dict[str, Any]:
    from websample.store.liveness import state_of

    names = ("name", "spider", "started", "updated", "end_reason", "progress")
    return {name: getattr(info, name) for name in names} | {"state": state_of(info)}


def _table(infos: list[RunInfo]) -> Table:
    from rich.table import Column, Table
    from rich.text import Text

    from websample.files.output import terminal_text

    columns = [
        Column(heading, justify="right" if 3 <= index <= 6 else "left", overflow="fold")
        for index, heading in enumerate(_HEADINGS)
    ]
    table = Table(*columns, box=None, pad_edge=False)
    for info in infos:
        table.add_row(*(Text(terminal_text(cell)) for cell in _cells(info)))
    return table


def _cells(info: RunInfo) -> list[str]:
    from websample.store.liveness import state_of

    progress, running = info.progress, state_of(info) == "running"
    spent, seconds = progress.get("spent", 0), progress.get("seconds", 0)
    rate = progress.get("rate", 0) if running else seconds and spent / seconds
    return [
        info.name,
        info.spider,
        info.end_reason or state_of(info),
        f"{spent:,}/{progress.get('budget', 0):,}",
        f"{progress.get('outcomes', {}).get('fetched', 0):,}",
        f"{rate:,.1f}",
        str(progress.get("workers", 1)) if running else "",
        f"{info.started[:16].replace('T', ' ')} UTC",
    ]


def _show(store: Store, arguments: argparse.Namespace) -> None:
    import json

    for info in _chosen(store, arguments.names):
        model = info.model and {"name": info.model.name, "identity": info.model.identity}
        setup = {"arguments": info.arguments, "model": model, "versions": info.versions}
        print(json.dumps(_summary(info) | setup, indent=2))


def _copy(store: Store, arguments: argparse.Namespace) -> None:
    from websample.files.output import terminal_text
    from websample.store.making import copy_run
    from websample.store.open import open_store

    if not (arguments.to or arguments.run):
        raise UserError("say where the copy goes: --to STORE, --run NAME, or both")
    if arguments.run and len(arguments.names) > 1:
        raise UserError("--run names one copy. Copy these runs one at a time")
    infos = _chosen(store, arguments.names)
    with open_store(arguments.to or arguments.store, create=True) as target:
        for info in infos:
            count = copy_run(store, info.name, target, arguments.run)
            print(terminal_text(f"Copied {info.name}, {count:,} pages, to {target.location}."))


def _delete(store: Store, arguments: argparse.Namespace) -> None:
    from websample.files.output import terminal_text
    from websample.store.liveness import state_of

    infos = _chosen(store, arguments.names)
    for info in infos:
        if state_of(info) == "running" and not arguments.force:
            raise UserError(f"{info.name!r} seems to be running. Stop it first, or add --force")
    for info in infos:
        store.delete_run(info.name)
        print(terminal_text(f"Deleted {info.name}."))
