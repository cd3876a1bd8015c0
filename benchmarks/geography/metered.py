"""Runs a `websample crawl geo_crawl` command, and writes where its CPU time went to a file.

python -m benchmarks.geography.metered FILE crawl geo_crawl ...

Two parts of one process slow down together on a busy machine, which two processes do not.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from websample.cli.main import main as websample
from websample.spiders.geo_crawl import GeoCrawlSpider
from websample.strategies.geo.crawl import GeoCrawl


class Meter:
    """Counts from the end of the first call, which loads tables, to the end of the last."""

    def __init__(self) -> None:
        self.inside = self.began = self.ended = 0.0

    def around(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def metered(*arguments: Any) -> Any:
            before = time.process_time()
            result = function(*arguments)
            self.ended = time.process_time()
            self.inside += self.ended - before if self.began else 0
            self.began = self.began or self.ended
            return result

        return metered


def main() -> None:
    meter, (path, *command) = Meter(), sys.argv[1:]
    for owner, method in (GeoCrawlSpider, "observe"), (GeoCrawl, "hear"):
        setattr(owner, method, meter.around(getattr(owner, method)))

    def report(spider: GeoCrawlSpider, reason: str) -> None:
        rest = meter.ended - meter.began - meter.inside
        Path(path).write_text(json.dumps([meter.inside, rest]))

    GeoCrawlSpider.closed = report  # type: ignore[attr-defined]
    raise SystemExit(websample(command))


if __name__ == "__main__":
    main()
