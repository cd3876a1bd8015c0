"""The adaptive method's error, saving and interval coverage, run in memory on known webs.

python -m benchmarks.sampling.accuracy --data FOLDER [--manual FOLDER]... [TABLE...]
"""

import argparse
import gc
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.sampling.cells import (
    Cell,
    partial_frame,
    whole_frame,
    with_mixed_labels,
    with_redirects,
)
from benchmarks.sampling.paper import paper_errors, saving
from benchmarks.sampling.scores import Intervals, Score, score
from benchmarks.webs import hollins, manual, wikispeedia
from websample.offline.graph import GraphWeb
from websample.offline.synthetic import SyntheticWeb

SEED = 7  # of the synthetic webs; the method was tuned on seed 0
PRECISION = 0.03
Cells = Iterator[tuple[str, Cell]]


def savings(options: argparse.Namespace) -> Cells:
    yield from _with_backlinks("wikispeedia", wikispeedia(options.data), 500)
    yield from _with_backlinks("hollins", hollins(options.data), 1000)
    yield from _with_backlinks("synthetic", SyntheticWeb(202_000, SEED), 4000)


def frames(options: argparse.Namespace) -> Cells:
    articles, university = wikispeedia(options.data), hollins(options.data)
    yield "wikispeedia, whole frame", Cell(articles, 500, frame=whole_frame)
    yield "mixed hollins, whole frame", Cell(with_mixed_labels(university), 1000, frame=whole_frame)
    yield "wikispeedia, partial frame", Cell(articles, 1000, frame=partial_frame)
    yield "hollins, partial frame", Cell(university, 1000, frame=partial_frame)


def sites(options: argparse.Namespace) -> Cells:
    yield "mixed hollins", Cell(with_mixed_labels(hollins(options.data)), 1000)
    yield "hollins, HTML only", Cell(hollins(options.data, html_only=True), 1000)


def manuals(options: argparse.Namespace) -> Cells:
    for folder in options.manual:
        pages = int((web := manual(folder)).live.sum())
        yield f"{'/'.join(folder.parts[-3:])}, {pages:,} pages", Cell(web, min(1000, pages // 4))


def redirects(options: argparse.Namespace) -> Cells:
    for share in 0.0, 0.2:
        articles = with_redirects(wikispeedia(options.data), share)
        yield f"wikispeedia, {share:.0%} redirects", Cell(articles, 1000)
        yield "the same with backlinks", Cell(articles, 1000, articles.complete_oracle())
    for share in 0.0, 0.2:
        site = SyntheticWeb(4000, SEED, shape="site", redirects=share)
        yield f"synthetic site, {share:.0%} redirects", Cell(site, 1000)
    for share in 0.0, 0.2:
        web = SyntheticWeb(20_000, SEED, redirects=share)
        yield f"synthetic web, {share:.0%} redirects", Cell(web, 2000, web.complete_oracle())


def cluster(options: argparse.Namespace) -> Cells:
    web = SyntheticWeb(202_000, SEED)
    yield "synthetic, 256 in flight", Cell(web, 4000, web.complete_oracle(), concurrency=256)


def precision(options: argparse.Namespace) -> Cells:
    articles = wikispeedia(options.data)
    yield "wikispeedia", Cell(articles, 4000)
    yield "wikispeedia, whole frame", Cell(articles, 4000, frame=whole_frame)
    yield "synthetic site", Cell(SyntheticWeb(4000, SEED, shape="site"), 4000)


TABLES = {
    table.__name__: table
    for table in (savings, frames, sites, manuals, redirects, cluster, precision)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=", ".join(TABLES))
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data")
    parser.add_argument("--manual", type=Path, action="append", default=[], help="a built site")
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--cache", type=Path, help="a folder that keeps the paper's errors")
    options = parser.parse_args()
    gc.set_threshold(300_000, 50, 50)  # a run makes many lists and no cycles
    for table in options.tables or TABLES:
        print(f"\n{table}: intervals are pooled coverage / worst coverage / half-width over RMSE")
        multiples = []
        for name, cell in TABLES[table](options):
            result = score(cell, options.runs, PRECISION if table == "precision" else None)
            line = f"{name}: {_described(result)}"
            if table == "savings":
                errors = _paper(name, cell, options)
                multiple, reached = saving(errors, result.error)
                multiples.append(multiple)
                line += f"; paper {errors[0]:.3f}; saving {'' if reached else '>'}{multiple:.2f}"
            print(line, flush=True)
        if multiples:
            print(f"median saving {np.median(multiples):.2f}, least {min(multiples):.2f}")


def _with_backlinks(name: str, web: GraphWeb, budget: int) -> Cells:
    yield f"{name}, complete backlinks", Cell(web, budget, web.complete_oracle())
    yield f"{name}, partial backlinks", Cell(web, budget, web.partial_oracle())
    yield f"{name}, no backlinks", Cell(web, budget)


def _paper(name: str, cell: Cell, options: argparse.Namespace) -> list[float]:
    if not options.cache:
        return paper_errors(cell, options.runs)
    path = options.cache / f"{name}, {options.runs}.json"
    if not path.exists():
        options.cache.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(paper_errors(cell, options.runs)))
    return list(json.loads(path.read_text()))


def _described(result: Score) -> str:
    def shown(intervals: Intervals) -> str:
        return f"{intervals.coverage:.0%}/{intervals.worst:.0%}/{intervals.width:.1f}"

    return (
        f"{result.fetches:,.0f} fetches; L1 {result.error:.3f}; bias {result.bias:.3f}; "
        f"uniform {result.uniform:.3f}; topics {shown(result.topics)}; "
        f"found so far {result.partial:.0%}; as claimed {shown(result.claimed)}; "
        f"size {shown(result.size)}; measure {shown(result.measure)}"
    )


if __name__ == "__main__":
    main()
