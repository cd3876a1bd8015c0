"""What a run tells its user early: how long it should take, and whether it is going wrong."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from websample.analyses.data import RunInfo
from websample.driver.display import duration

_FIRST_PAGES = 10
_QUICK_PAGES_A_SECOND = 200
_ADVICE = {
    "refused": "were refused. Name yourself with -s WEBSAMPLE_CONTACT=..., ask the site's owner to "
    "let websample in, or give credentials (docs/crawling.md)",
    "needs_javascript": "need JavaScript, which websample does not run. Give the site's URLs as "
    "-a frame=FILE and point https_proxy at a rendering proxy, or import a browser's WARC",
    "other_language": "are in a language that the model does not know, so they get no topic. "
    "Make a model for it with `websample train`; a stored run can be classified again",
}


def opening(info: RunInfo, delay: float) -> str:
    budget, spent = info.arguments["pages"], info.progress.get("spent", 0)
    left = max(0, budget - spent)
    begun = f"resuming at {spent:,} of" if spent else "up to"
    one_host = duration(left * delay)
    if not delay:
        forecast = f"With no delay, a quick server takes {duration(left / _QUICK_PAGES_A_SECOND)}"
    elif info.arguments["scope"] in ("web", "domain"):
        forecast = f"It should take {one_host} on one host, and less over many"
    else:
        forecast = f"It should take about {one_host}"
    pace = f" (one request every {delay:g} s to a host)" if delay else ""
    return f"Run {info.name}: {begun} {budget:,} pages. {forecast}{pace}."


def slowed(info: RunInfo, delay: float) -> str:
    left = max(0, info.arguments["pages"] - info.progress.get("spent", 0))
    return (
        f"The site's robots.txt asks for {delay:g} s between requests, "
        f"so it should take about {duration(left * delay)}."
    )


class FirstPages:
    def __init__(self) -> None:
        self._troubles: Counter[str | None] = Counter()
        self._advised = False

    def advice(self, page: Mapping[str, Any]) -> str | None:
        """Once, as soon as most of the first pages share a trouble."""
        if self._advised or page["outcome"] not in ("fetched", "refused"):
            return None
        trouble = "refused" if page["outcome"] == "refused" else page.get("unclassified")
        self._troubles[trouble] += 1
        self._advised = self._troubles.total() >= _FIRST_PAGES
        if trouble in _ADVICE and self._troubles[trouble] > _FIRST_PAGES // 2:
            self._advised = True
            return f"Most of the first pages {_ADVICE[trouble]}."
        # A JavaScript shell has no links, so there may be no second page to wait for.
        if trouble == "needs_javascript" and self._troubles.total() == 1 and not page["links"]:
            self._advised = True
            return f"This site's pages seem to {_ADVICE[trouble]}."
        return None
