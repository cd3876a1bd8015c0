"""Sample a site, print what it is about and how large it is, and write an HTML report."""

import argparse
import re
from pathlib import Path

from websample.cli.options import add_store
from websample.errors import UserError

EXAMPLES = """\
examples:
  websample survey example.org
  websample survey example.org --pages 300 --run mine --out mine.html
  websample survey example.org --measure 'css:img:not([alt])' --precision 0.05
  websample survey seeds.txt --scope web --pages 5000 --contact you@example.org

After Ctrl-C the same command resumes, and a larger --pages extends a finished survey."""

_SPIDER_OPTIONS = {
    "pages": "how many URLs to request (default: 1000)",
    "scope": "site (the default), domain, web or a URL prefix",
    "model": "a topic model from `websample train` (default: the built-in one)",
    "run": "a name for the run; the same name resumes it",
    "backlinks": "an edge list or other source of backlinks",
    "frame": "a list of the site's URLs (default: its sitemaps)",
    "measure": "a property whose share to estimate",
    "precision": "stop once the intervals are this narrow, such as 0.03",
    "random_seed": "to repeat a survey's draws",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("seeds", nargs="+", metavar="SEED", help="a URL, or a file of URLs")
    for name, purpose in _SPIDER_OPTIONS.items():
        parser.add_argument(f"--{name.replace('_', '-')}", help=purpose)
    parser.add_argument("--out", type=Path, metavar="FILE", help="the report (default: RUN.html)")
    parser.add_argument("--delay", help="seconds between requests to a host (default: 1)")
    parser.add_argument("--contact", help="an e-mail address or URL to put in the User-Agent")
    for flag, purpose in (("-a", "another spider argument"), ("-s", "a Scrapy setting")):
        parser.add_argument(
            flag, action="append", default=[], type=_pair, metavar="NAME=VALUE", help=purpose
        )
    add_store(parser)


def run(arguments: argparse.Namespace) -> int:
    from scrapy.crawler import AsyncCrawlerProcess

    from websample.driver.launch import find_crawler, project_settings, run_crawler
    from websample.driver.summary import print_closing_summary
    from websample.files.lists import names_file, read_urls
    from websample.report import write_report
    from websample.store.open import open_store
    from websample.store.run import Run

    out: Path | None = arguments.out
    if out and (out.is_dir() or not out.absolute().parent.is_dir()):
        raise UserError(f"cannot write the report {out}. Name a file in a folder that exists")
    settings = {
        "WEBSAMPLE_STORE": arguments.store,
        "WEBSAMPLE_CONTACT": arguments.contact,
        "DOWNLOAD_DELAY": arguments.delay,
    }
    given = {name: getattr(arguments, name) for name in _SPIDER_OPTIONS}
    # URLs stay as typed, since they may hold a login.
    seeds = arguments.seeds
    if len(seeds) > 1:
        seeds = [url for seed in seeds for url in (read_urls(seed) if names_file(seed) else [seed])]
    given = {"seeds": seeds, "scope": "site"} | _those_given(given) | dict(arguments.a)
    process = AsyncCrawlerProcess(project_settings(_those_given(settings) | dict(arguments.s)))
    job = run_crawler(process, find_crawler(process, "sampling_walk"), given)
    assert job
    if status := print_closing_summary(job):
        return status
    out = out or Path(re.sub(r"[^\w.-]", "_", job.info.name) + ".html")
    with open_store(job.location) as store:
        write_report([Run(store, job.info.name)], out)
    print(f"\nReport: {out.absolute()}")
    return 0


def _those_given(values: dict[str, str | None]) -> dict[str, str]:
    return {name: value for name, value in values.items() if value is not None}


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError("write it as NAME=VALUE")
    return name, value
