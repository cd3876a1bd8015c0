"""Redo the experiments of Gao, Lee and Miao (2006) on runs of geo_crawl, one for each strategy.

python analysis/geo_crawling.py STORE RUN... --out FOLDER
"""

import argparse
from pathlib import Path

from websample import UserError, analyze, open_run, save_result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store", help="a file, or a MongoDB URI")
    parser.add_argument("runs", nargs="+")
    parser.add_argument("--out", type=Path, required=True, help="for CSV tables and SVG figures")
    arguments = parser.parse_args()
    try:
        runs = [open_run(name, arguments.store) for name in arguments.runs]
        result = analyze("geo", *runs)
        save_result(result, arguments.out)
    except (UserError, OSError) as error:
        raise SystemExit(str(error)) from None
    print(result.summary())


if __name__ == "__main__":
    main()
