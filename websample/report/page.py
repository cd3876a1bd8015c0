"""The report: one HTML file that has no scripts and loads nothing from anywhere."""

import shlex
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from importlib.resources import files
from itertools import groupby

from jinja2 import Environment, FunctionLoader, StrictUndefined

from websample import __version__
from websample.analyses.catalog import ANALYSES
from websample.analyses.data import RunData
from websample.analyses.topics import TopicShares
from websample.report import figures, formats, methods, population
from websample.report.sections import Section, find_sections
from websample.report.spiders import ending, kind_of
from websample.report.topic_tree import Branch, shown_at_once, topic_tree, tree_table
from websample.report.trust import Point, trust_points

ALWAYS_MAIN = ("topics", "properties", "outcomes")  # the others start partly folded
SHOWN_ROWS = 10
FOLDED_ROWS = 100
CSV_ROWS = 20_000  # keeps the file small enough to send


@dataclass(frozen=True)
class Overview:
    """What the report says of one run, apart from its analyses."""

    run: RunData
    title: str
    answer: list[str]
    population: str
    trust: list[Point]
    tree: list[Branch]
    methods: str


def render_page(runs: Sequence[RunData]) -> str:
    sections, left_out = find_sections(runs)
    leads = [lead for run in runs for lead in kind_of(run.info).leads]
    main = list(dict.fromkeys([*["compare"] * (len(runs) > 1), *leads, *ALWAYS_MAIN]))
    order = list(dict.fromkeys([*main, *ANALYSES]))
    sections.sort(key=lambda section: order.index(section.name))
    style = _read("report.css")
    return (
        environment()
        .get_template("report.html")
        .render(
            overviews={run.info.name: _overview(run, sections) for run in runs},
            chapters={
                name: list(group) for name, group in groupby(sections, lambda part: part.name)
            },
            main=main,
            left_out=left_out,
            style=style,
            style_digest=b64encode(sha256(style.encode()).digest()).decode(),
        )
    )


def _overview(run: RunData, sections: Sequence[Section]) -> Overview:
    kind, name = kind_of(run.info), run.info.name
    own = {section.name: section.result for section in sections if section.runs == [name]}
    shared = {section.name: section.result for section in sections if name in section.runs}
    leads = [shared[lead] for lead in kind.leads if lead in shared]
    topics = own.get("topics")
    sampled = ["topics"] * ("topics" in kind.leads)  # its methods begin with how pages were drawn
    described = dict.fromkeys(["outcomes", *sampled, *kind.leads, "topics", "compare"])
    return Overview(
        run=run,
        title=f"{kind.noun} of {population.place(run)}",
        answer=[result.headline() for result in leads or own.values()][:3],
        population=population.describe_population(run),
        trust=trust_points(run, shared),
        tree=topic_tree(run, topics) if isinstance(topics, TopicShares) else [],
        methods=methods.methods_paragraph(run, (shared[one] for one in described if one in shared)),
    )


def _read(name: str) -> str:
    """Through importlib, since scrapyd runs a project from a zip file."""
    return (files("websample.report") / "templates" / name).read_text(encoding="utf-8")


def environment() -> Environment:
    jinja = Environment(
        loader=FunctionLoader(_read),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.filters.update(
        percent=formats.percent,
        one_line=formats.one_line,
        shorten=formats.shorten,
        count="{:,}".format,
        quote=shlex.quote,
        data_url=lambda data, kind: f"data:{kind};base64,{b64encode(data).decode()}",
        file_name=lambda title, suffix: formats.file_names([title], suffix)[0],
    )
    jinja.tests["blank"] = figures.is_blank
    jinja.globals.update(
        version=__version__,
        headings=ANALYSES,
        figures=figures,
        formats=formats,
        methods=methods,
        ending=ending,
        shown_at_once=shown_at_once,
        tree_table=tree_table,
        SHOWN_ROWS=SHOWN_ROWS,
        FOLDED_ROWS=FOLDED_ROWS,
        CSV_ROWS=CSV_ROWS,
    )
    return jinja
