"""The ways in which a request ends without a response."""

from websample.errors import UserError
from websample.pages.outcome import Outcome


class FetchFailed(Exception):
    """This URL's outcome. An `unreachable` server may really mean that the network is down."""

    def __init__(
        self, outcome: Outcome, reason: str, *, unreachable: bool = False, retry: bool = False
    ) -> None:
        super().__init__(reason)
        self.outcome, self.reason = outcome, reason
        self.unreachable, self.retry = unreachable, retry


class RunInterrupted(UserError):
    """Going on would give wrong outcomes. The URL keeps its place for when the run resumes."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause}. Nothing is lost: the same command resumes the run.")


class Abandoned(Exception):
    """The request was dropped because the crawl is closing."""
