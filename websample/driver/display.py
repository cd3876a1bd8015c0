"""What a user sees while a run goes on: a bar in a terminal, or a line now and then in a log."""

import logging
import sys
import time
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from scrapy.settings import BaseSettings

from websample.files.output import terminal_text

if TYPE_CHECKING:
    from rich.progress import Progress

_LINE_SECONDS = 30.0

logger = logging.getLogger("websample")


def duration(seconds: float) -> str:
    units = ((172800, 86400, "days"), (7200, 3600, "hours"), (120, 60, "minutes"))
    size, unit = next(((size, unit) for at, size, unit in units if seconds >= at), (1, "seconds"))
    return f"{max(2, seconds / size):.0f} {unit}"


class Display:
    def __init__(self, settings: BaseSettings) -> None:
        self._to_log = bool(settings["LOG_FILE"])
        self._bar: Progress | None = None
        self._next_line = time.monotonic() + _LINE_SECONDS

    def say(self, message: str) -> None:
        message = terminal_text(message)
        print(message, file=sys.stderr, flush=True)
        if self._to_log:
            logger.warning(message)

    def show(self, progress: Mapping[str, Any]) -> None:
        if not progress:
            return
        if sys.stderr.isatty():
            bar = self._bar or self._start_bar()
            bar.update(bar.task_ids[0], completed=progress["spent"], total=progress["budget"])
        elif time.monotonic() > self._next_line:
            self._next_line += _LINE_SECONDS
            self.say("{spent:,} of {budget:,} pages, {rate:.1f} a second".format_map(progress))

    def close(self) -> None:
        if self._bar:
            self._bar.stop()

    def _start_bar(self) -> "Progress":
        from rich import progress
        from rich.console import Console

        self._bar = progress.Progress(
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            "pages,",
            progress.TimeRemainingColumn(),
            "left",
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            refresh_per_second=2,
        )
        self._bar.add_task("")
        self._bar.start()
        return self._bar
