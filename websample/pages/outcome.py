"""What became of a URL that a run asked for."""

from enum import StrEnum


class Outcome(StrEnum):
    """Stored arrays hold a member's position, so new members go last."""

    FETCHED = "fetched"
    REDIRECTED = "redirected"
    NOT_HTML = "not_html"
    DEAD = "dead"
    REFUSED = "refused"
    THROTTLED = "throttled"
    SERVER_ERROR = "server_error"
    TIMED_OUT = "timed_out"
    TOO_LARGE = "too_large"
    BLOCKED_BY_ROBOTS = "blocked_by_robots"
    OUT_OF_SCOPE = "out_of_scope"
    GUARDED_ADDRESS = "guarded_address"
    TRAP = "trap"


OUTCOME_CODES = {outcome: code for code, outcome in enumerate(Outcome)}

# Settled without a request to the page's server, so they cost none of the budget.
NEVER_REQUESTED = frozenset(
    {Outcome.BLOCKED_BY_ROBOTS, Outcome.OUT_OF_SCOPE, Outcome.GUARDED_ADDRESS, Outcome.TRAP}
)

# Possibly live pages that could not be read: an estimate reports the most they could change.
NON_RESPONSE = frozenset(
    {
        Outcome.REFUSED,
        Outcome.THROTTLED,
        Outcome.SERVER_ERROR,
        Outcome.TIMED_OUT,
        Outcome.TOO_LARGE,
        Outcome.BLOCKED_BY_ROBOTS,
    }
)
