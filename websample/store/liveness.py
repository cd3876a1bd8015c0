"""Whether a run is still being written."""

from datetime import UTC, datetime
from typing import Literal

from websample.analyses.data import RunInfo

SILENCE = 30  # seconds without a heartbeat, after which a run counts as stopped
INTERRUPTED = "interrupted"  # how the reason begins when a run ended before its strategy did


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def state_of(info: RunInfo) -> Literal["running", "ended", "stopped"]:
    """A stopped run was interrupted or killed, and the same command resumes it."""
    if info.end_reason:
        return "stopped" if info.end_reason.startswith(INTERRUPTED) else "ended"
    silence = datetime.now(UTC) - datetime.fromisoformat(info.updated)
    return "running" if silence.total_seconds() < SILENCE else "stopped"
