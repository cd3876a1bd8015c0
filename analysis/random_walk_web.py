"""The analysis of Silvestri (2013): a walk's domains, their degree laws and their endings.

websample crawl wander_walk -a seeds=URL -a backtrack=true -a segment=100 -a run=walk
python analysis/random_walk_web.py STORE walk --out FOLDER
"""

import argparse
import sys
from pathlib import Path
from urllib.parse import quote

from websample import UserError, analyze, open_run, save_result


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("store", help="a store's file, or a mongodb:// URI")
    parser.add_argument("walks", nargs="+", metavar="run")
    parser.add_argument("--out", type=Path, default=Path("random-walk-web"), metavar="FOLDER")
    parser.add_argument("--minimum", type=int, help="the degree that power laws start from")
    given = parser.parse_args()
    try:
        for name in given.walks:
            with open_run(name, given.store) as run:
                walked = run.info.spider == "wander_walk"  # the paper's edges are a walk's steps
                result = analyze("domains", run, walked=walked, minimum=given.minimum)
            save_result(result, given.out / f"domains-{quote(name, safe='')}")
            print(f"{name}: {result.summary()}")
    except (UserError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
