"""Run any spider, from any folder. It takes the options of `scrapy crawl`."""

import argparse
import os

from websample.cli.options import add_store

EXAMPLES = """\
spiders:
  sampling_walk, wander_walk, bfs_levels, link_sample, focused_crawl, average_clicks, geo_crawl

examples:
  websample crawl sampling_walk -a seeds=example.org -a pages=2000 -a run=mine
  websample crawl bfs_levels -a seeds=seeds.txt -a depth=2 -o pages.jsonl
  websample crawl focused_crawl -a seeds=example.org -a topic=Science -s DOWNLOAD_DELAY=2"""

_PASSED_ON = {
    "-a": ("NAME=VALUE", "a spider argument"),
    "-s": ("NAME=VALUE", "a Scrapy setting"),
    "-o": ("FILE", "also append the pages to this feed"),
    "-O": ("FILE", "also write the pages to this feed, replacing it"),
    "-L": ("LEVEL", "the log level (default: WARNING)"),
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("spider")
    for flag, (metavar, purpose) in _PASSED_ON.items():
        parser.add_argument(flag, action="append", default=[], metavar=metavar, help=purpose)
    add_store(parser)


def run(arguments: argparse.Namespace) -> None:
    from scrapy.cmdline import execute

    words = ["websample", "crawl", arguments.spider]
    words += [flag + value for flag in _PASSED_ON for value in getattr(arguments, flag[1])]
    if arguments.store:
        words += ["-s", f"WEBSAMPLE_STORE={arguments.store}"]
    os.environ.setdefault("SCRAPY_SETTINGS_MODULE", "websample.settings")
    execute(words)
