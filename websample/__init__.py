"""Measure a web by sampling it. The names below are the Python API, loaded on first use."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from websample.api import OpenRun, analyze, data_frames, list_runs, open_run
    from websample.errors import UserError
    from websample.report import save_result, write_report
    from websample.sources.base import BacklinkSource, FrameSource, Http
    from websample.spiders.base import Arguments, StrategySpider
    from websample.strategies.base import Answer, Fetch, Strategy
    from websample.strategies.planner import Frame

__version__ = "0.1.0"

__all__ = [
    "Answer",
    "Arguments",
    "BacklinkSource",
    "Fetch",
    "Frame",
    "FrameSource",
    "Http",
    "OpenRun",
    "Strategy",
    "StrategySpider",
    "UserError",
    "analyze",
    "data_frames",
    "list_runs",
    "open_run",
    "save_result",
    "write_report",
]

_MODULES = {
    "api": ("OpenRun", "analyze", "data_frames", "list_runs", "open_run"),
    "errors": ("UserError",),
    "report": ("save_result", "write_report"),
    "sources.base": ("BacklinkSource", "FrameSource", "Http"),
    "spiders.base": ("Arguments", "StrategySpider"),
    "strategies.base": ("Answer", "Fetch", "Strategy"),
    "strategies.planner": ("Frame",),
}

if not TYPE_CHECKING:  # so that a type checker still finds a misspelled name

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(f"websample.{module}"), name)
        raise AttributeError(f"module 'websample' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
