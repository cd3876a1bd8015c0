"""The experiments of Chakrabarti, Joshi, Punera and Pennock (2002), as tables and figures.

    python analysis/broad_topics.py STORE RUN... --out FOLDER

The first run is the background: a sampling run or a full crawl. Add a second sampling run, from
other seeds, for section 3.1, a bfs_levels run for 3.2 and 4.2, and a wander_walk run for 4.1.
"""

import argparse
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from urllib.parse import quote

from websample import OpenRun, UserError, analyze, open_run, save_result


def experiments(runs: Sequence[OpenRun], given: argparse.Namespace) -> None:
    def save(section: str, name: str, *used: OpenRun, **options: Any) -> None:
        folder = f"{section}-{name}-{quote(used[0].info.name, safe='')}"
        try:
            result = analyze(name, *used, level=given.level, **options)
        except UserError as error:
            print(f"{folder}: left out, because {error}")
        else:
            save_result(result, given.out / folder)
            print(f"{folder}: {result.summary()}", *result.warnings, sep="\n  ")

    background = runs[0]
    save("3.1", "topics", background)
    if samples := [run for run in runs if run.info.spider == "sampling_walk"]:
        save("3.1", "convergence", *samples[:2])
    if given.directory:
        save("3.3", "compare", background, directory=given.directory)
    save("3.4", "degrees", background)
    save("5", "citations", background)
    save("5", "confusion", background)
    for run in runs:
        if run.info.spider in ("bfs_levels", "import"):
            save("3.2", "levels", run, background=background)
            save("4.2", "ranks", run, query=given.query)
        elif run.info.spider == "wander_walk":
            save("4.1", "survival", run)
            save("4.1", "drift", run, background=background)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("store", help="a store's file, or a mongodb:// URI")
    parser.add_argument("runs", nargs="+", metavar="run")
    parser.add_argument("--out", type=Path, default=Path("broad-topics"), metavar="FOLDER")
    parser.add_argument("--level", type=int, default=1, help="of the taxonomy; 1 is the top")
    parser.add_argument("--directory", type=Path, help="a table of a web directory's topics")
    parser.add_argument("--query", help="words for the root set of HITS")
    given = parser.parse_args()
    try:
        with ExitStack() as stack:
            runs = [stack.enter_context(open_run(name, given.store)) for name in given.runs]
            experiments(runs, given)
    except (UserError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
