"""What a strategy is: a deterministic state machine that asks for pages and hears answers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from websample.pages.outcome import Outcome
from websample.strategies.known import KnownWeb

Record = Mapping[str, NDArray[Any]]


@dataclass(slots=True)
class Fetch:
    """A request for a page that has not been asked for. `fields` are stored with the page."""

    page: int
    fields: dict[str, Any] = field(default_factory=dict)
    with_backlinks: bool = False


@dataclass(slots=True)
class FrameRequest:
    """A request for the frame: all of a list, or `draws` pages from a source of random ones."""

    draws: int = 0


@dataclass(slots=True)
class Answer:
    """What became of a `Fetch`. A redirect has one link, its target."""

    page: int
    outcome: Outcome
    links: Sequence[int]  # every link, in the page's order
    followable: Sequence[int]  # those in scope that are neither traps nor `nofollow`
    notes: Mapping[str, Any]  # what the spider's `observe` saw on the page
    backlinks: Sequence[int] = ()  # in scope
    backlinks_cut_off: bool = False


@dataclass(slots=True)
class FrameAnswer:
    """In-scope pages of the frame; none when the run has no frame."""

    pages: Sequence[int]
    drawn: bool  # uniform draws with replacement, not a list
    cut_off: bool


class Strategy(ABC):
    """Chooses pages by their ids in `self.web`.

    Its state must follow from its arguments, its random seed and the answers heard, since that is
    how a run resumes. For quick snapshots, keep the state in built-in containers, arrays, random
    generators and classes of this package.
    """

    web: KnownWeb
    finished: str | None = None  # set to a reason, in words, to end the run early

    def start(self, web: KnownWeb) -> None:
        """Begin at `web.seeds`."""
        self.web = web

    @abstractmethod
    def next_request(self) -> Fetch | FrameRequest | None:
        """The next thing to ask for, or None to wait for an answer.

        Called until it returns None or the budget is spent, so a strategy that adapts holds back
        by itself: see `KnownWeb.busy` and `KnownWeb.host_busy`. None with nothing in flight ends
        the run.
        """

    @abstractmethod
    def hear(self, answer: Answer) -> None:
        """Take in an answer. They come in any order; `self.web` already holds this one."""

    def hear_frame(self, answer: FrameAnswer) -> None:
        """Take in the answer to a `FrameRequest`."""
        raise NotImplementedError

    def record(self) -> Record:
        """Numeric arrays that analyses need beside the graph. Must not change the state."""
        return {}
