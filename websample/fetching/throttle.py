"""How long to leave a host alone after it answers 429 or 503."""

import time
from datetime import UTC
from email.utils import parsedate_to_datetime

MAX_WAIT_SECONDS = 300.0
_MAX_BACKOFF_SECONDS = 60.0


def retry_after(header: str) -> float | None:
    """The seconds that a Retry-After header asks for, as a number or a date."""
    try:
        if header.strip().isdecimal():
            return float(header)
        date = parsedate_to_datetime(header)
        return max(0.0, date.replace(tzinfo=date.tzinfo or UTC).timestamp() - time.time())
    except (ValueError, OverflowError):
        return None


class Throttles:
    def __init__(self) -> None:
        self._strikes: dict[str, int] = {}
        self._closed_until: dict[str, float] = {}

    def strike(self, host: str, header: str) -> float:
        """The seconds to wait. A host that asks for over `MAX_WAIT_SECONDS` is closed instead."""
        strikes = self._strikes[host] = self._strikes.get(host, 0) + 1
        asked = retry_after(header)
        if asked is not None and asked > MAX_WAIT_SECONDS:
            self._closed_until[host] = time.monotonic() + asked
            return 0.0
        return min(2.0 ** min(strikes, 8), _MAX_BACKOFF_SECONDS) if asked is None else max(asked, 1)

    def strikes(self, host: str) -> int:
        """Throttled answers since the host's last other answer."""
        return self._strikes.get(host, 0)

    def clear(self, host: str) -> None:
        self._strikes.pop(host, None)

    def closed_for(self, host: str) -> float:
        until = self._closed_until.get(host)
        return max(0.0, until - time.monotonic()) if until else 0.0
