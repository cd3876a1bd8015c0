"""Refuses settings that are malformed, or that a run would silently not keep to."""

import math

from scrapy.settings import BaseSettings

from websample.errors import UserError

_WHOLE_NUMBERS = (
    *("CONCURRENT_REQUESTS", "CONCURRENT_REQUESTS_PER_DOMAIN", "DOWNLOAD_MAXSIZE"),
    *("RETRY_TIMES", "URLLENGTH_LIMIT"),
)
_SECONDS = (
    *("DOWNLOAD_DELAY", "DOWNLOAD_TIMEOUT", "WEBSAMPLE_LEASE", "WEBSAMPLE_MAX_CRAWL_DELAY"),
    "WEBSAMPLE_PATIENCE",
)
_UNSUPPORTED = {
    "AUTOTHROTTLE_ENABLED": "Set DOWNLOAD_DELAY; a host that answers 429 or 503 is backed off",
    "DEPTH_LIMIT": "Use the bfs_levels spider with -a depth=N",
    "DOWNLOAD_HANDLERS": "Use a proxy or a downloader middleware",
    "DOWNLOAD_SLOTS": "Set DOWNLOAD_DELAY; a host's own Crawl-delay is kept to",
    "JOBDIR": "The store keeps a run's state, and the same command resumes it",
}


def check_settings(settings: BaseSettings) -> None:
    for name, cure in _UNSUPPORTED.items():
        if settings[name] and str(settings[name]).lower() not in ("0", "false"):
            raise UserError(f"websample's spiders do not use {name}. {cure}")
    for names, read, wanted in (
        (_WHOLE_NUMBERS, settings.getint, "a whole number"),
        (_SECONDS, settings.getfloat, "a number of seconds"),
    ):
        for name in names:
            try:
                valid = 0 <= read(name) < math.inf
            except (TypeError, ValueError):
                valid = False
            if not valid:
                raise UserError(f"{name} must be {wanted}, 0 or more, not {settings[name]!r}")
