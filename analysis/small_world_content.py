"""The experiments of Menczer (2002): links against content, growth models, and discovery times.

websample crawl bfs_levels -a seeds=URL -a pages=5000 -a run=web
websample crawl focused_crawl -a seeds=URL -a topic=Science -a strategy=lexical -a run=lexical
python analysis/small_world_content.py STORE web lexical --out FOLDER
"""

import argparse
import sys
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import quote

from websample import OpenRun, UserError, analyze, open_run, save_result
from websample.analyses.growth.simulation import measured_distances, simulate
from websample.analyses.result import Result


def experiments(runs: list[OpenRun]) -> dict[str, Result]:
    """Focused crawls give Figure 5. Every other run gives Figures 1 to 4 and Table 2."""
    results: dict[str, Result] = {}
    focused = [run for run in runs if run.info.spider == "focused_crawl"]
    for run in runs:
        if run not in focused:
            name = quote(run.info.name, safe="")
            results[f"locality-{name}"] = analyze("locality", run)
            results[f"growth-{name}"] = simulate(
                ["content", "mixture"], run=run, distances=measured_distances(run)
            )
    if focused:
        results["discovery"] = analyze("harvest", *focused)
    return results


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("store", help="a store's file, or a mongodb:// URI")
    parser.add_argument("runs", nargs="+", metavar="run")
    parser.add_argument("--out", type=Path, default=Path("small-world-content"), metavar="FOLDER")
    given = parser.parse_args()
    try:
        with ExitStack() as stack:
            runs = [stack.enter_context(open_run(name, given.store)) for name in given.runs]
            for folder, result in experiments(runs).items():
                save_result(result, given.out / folder)
                print(f"{folder}: {result.summary()}")
    except (UserError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
