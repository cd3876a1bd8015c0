"""The experiments of Matsuo, Ohsawa and Ishizuka (2003): two distances, and which people feel.

websample crawl average_clicks -a seeds=URL -a radius=3 -a run=near
python analysis/average_clicks.py STORE near --ratings ratings.csv --out FOLDER

The ratings are optional. Their columns are `url` and `rating`, which is higher for a page that
feels farther from the seed.
"""

import argparse
import sys
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import numpy as np

from websample import UserError, open_run, save_result
from websample.analyses.clicks import Clicks, clicks
from websample.analyses.result import Chart, Column, Lines, Result, Series, Table
from websample.files.tables import read_table
from websample.pages.urls import typed_url


@dataclass(frozen=True, kw_only=True)
class Agreement(Result):
    ratings: list[float]
    distances: dict[str, list[float]]

    def correlations(self) -> dict[str, float | None]:
        return {
            name: float(np.corrcoef(self.ratings, values)[0, 1]) if len(set(values)) > 1 else None
            for name, values in self.distances.items()
        }

    def summary(self) -> str:
        parts = [f"{r:.2f} with {name}" for name, r in self.correlations().items() if r is not None]
        return f"{len(self.ratings)} ratings correlate {' and '.join(parts) or 'with neither'}."

    def tables(self) -> list[Table]:
        columns = [Column("Distance"), Column("Correlation", "number")]
        return [Table("Agreement", columns, list(self.correlations().items()))]

    def charts(self) -> list[Chart]:
        return [
            Lines(
                f"Ratings by {name}",
                [Series(name, self.ratings, x, style="points")],
                name,
                "rating",
            )
            for name, x in self.distances.items()
        ]


def agreement(result: Clicks, path: Path) -> Agreement:
    pages = {page.url: page for page in result.pages}
    ratings, rated = [], []
    for row in read_table(path, "url", "rating"):
        if (page := pages.get(typed_url(row["url"]) or "")) is None:
            raise UserError(f"{row.where}: the run did not reach {row['url']!r}. Crawl further")
        try:
            rating = float(row["rating"].replace(",", "."))
        except ValueError:
            rating = np.nan
        if not np.isfinite(rating):
            raise UserError(f"{row.where}: give the rating as a number, such as 3")
        ratings.append(rating)
        rated.append(page)
    if len(set(ratings)) < 2:
        raise UserError(f"{path} needs at least two different ratings")
    distances = {
        "clicks": [float(page.clicks) for page in rated],
        "average-clicks": [page.average_clicks for page in rated],
    }
    return Agreement(ratings=ratings, distances=distances)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("store", help="a store's file, or a mongodb:// URI")
    parser.add_argument("runs", nargs="+", metavar="run")
    parser.add_argument("--ratings", type=Path, metavar="FILE")
    parser.add_argument("--out", type=Path, default=Path("average-clicks"), metavar="FOLDER")
    given = parser.parse_args()
    try:
        for name in given.runs:
            with open_run(name, given.store) as run:
                distances = clicks(run)
            results: dict[str, Result] = {"clicks": distances}
            if given.ratings:
                results["agreement"] = agreement(distances, given.ratings)
            for kind, result in results.items():
                save_result(result, given.out / f"{kind}-{quote(name, safe='')}")
                print(f"{name}: {result.summary()}")
    except (UserError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
