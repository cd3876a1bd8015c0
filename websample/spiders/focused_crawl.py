"""Collect pages on a subject within a budget, or search for one page."""

from dataclasses import dataclass
from typing import Any

from websample.errors import UserError
from websample.files.lists import names_file
from websample.files.text import numbered_lines, open_bytes
from websample.items import PageItem
from websample.pages.document import Document
from websample.pages.reading import read_response
from websample.pages.urls import typed_url
from websample.sources.base import Http
from websample.spiders.base import Arguments, StrategySpider
from websample.strategies.focus.crawl import FocusedCrawl, focused_strategy
from websample.strategies.focus.goals import THRESHOLDS, ExampleGoal, Goal, QueryGoal, TopicGoal
from websample.strategies.focus.judge import Judge, StrategyName
from websample.strategies.focus.lexicon import Lexicon
from websample.strategies.targets import target_url

MAX_EXAMPLE = 10_000_000  # bytes
_HTML_FILES = (".html", ".htm", ".xhtml")
_FILES = (*_HTML_FILES, ".md", ".pdf", ".docx")  # not to be taken for hosts when they are missing


@dataclass(frozen=True, kw_only=True)
class FocusedArguments(Arguments):
    topic: str | None = None
    query: str | None = None
    like: str | None = None
    target: str | None = None
    strategy: StrategyName = "learned"
    enough: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        target_url(self.target)
        if self.enough is not None and self.enough < 1:
            raise UserError("enough is how many relevant pages to stop at: give 1 or more")
        if len(self.goals) != 1:
            raise UserError(
                "a focused crawl needs exactly one of topic, query and like, such as "
                "-a topic=Science, -a query='solar power' or -a like=https://example.org/page"
            )

    @property
    def goals(self) -> list[str]:
        return [kind for kind in THRESHOLDS if getattr(self, kind)]


class FocusedCrawlSpider(StrategySpider[FocusedArguments]):
    name = "focused_crawl"
    arguments_type = FocusedArguments

    async def prepare(self, http: Http) -> None:
        arguments, lexicon = self.arguments, Lexicon(self.model)
        goal: Goal
        if arguments.topic:
            goal = TopicGoal(lexicon, arguments.topic)
        elif arguments.query:
            goal = QueryGoal(lexicon, arguments.query)
        else:
            like = arguments.like or ""
            is_file = names_file(like) or ("/" not in like and like.lower().endswith(_FILES))
            example = _read_example(like) if is_file else await _fetch_example(like, http)
            goal = ExampleGoal(lexicon, *example)
        self.judge = Judge(goal, arguments.strategy)
        self.keep_markup = arguments.strategy == "learned"

    def build_strategy(self) -> FocusedCrawl:
        arguments = self.arguments
        kind, target = arguments.goals[0], target_url(arguments.target)
        return focused_strategy(
            arguments.strategy, kind, target, arguments.random_seed, arguments.enough
        )

    def observe(self, page: PageItem) -> dict[str, Any]:
        assert page.document
        page["relevance"], notes = self.judge.read(page.document, page.probabilities)
        return notes


def _read_example(path: str) -> tuple[str, str]:
    """The title and text of a saved page, or of plain text whose first line is its title."""
    if not path.lower().endswith(_HTML_FILES):
        lines, size = [], 0
        for _, line in numbered_lines(path):
            lines.append(line)
            _check_size(path, size := size + len(line))
        title, _, text = "".join(lines).strip().partition("\n")
        return title, text
    with open_bytes(path) as file:
        _check_size(path, len(body := file.read(MAX_EXAMPLE + 1)))
    document = Document.from_bytes("http://localhost/", body)
    return document.title, document.text


def _check_size(path: str, size: int) -> None:
    if size > MAX_EXAMPLE:
        raise UserError(f"{path} is over {MAX_EXAMPLE:,} bytes: give one page as the example")


async def _fetch_example(like: str, http: Http) -> tuple[str, str]:
    if not (url := typed_url(like)):
        raise UserError(f"like={like!r} is neither a URL nor a file. For keywords, use -a query=")
    download = await http.get(url, max_bytes=MAX_EXAMPLE)
    outcome = download.outcome
    if download.status and outcome == "fetched":
        reading = read_response(download.url, download.status, download.headers, download.body)
        if reading.document:
            return reading.document.title, reading.document.text
        outcome = reading.outcome
    raise UserError(
        f"the example {url} could not be read ({outcome.replace('_', ' ')}). "
        "Check the address, or save the page and give the file as `like`"
    )
