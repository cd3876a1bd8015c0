"""Run any spider, from any folder. It takes the options of `scrapy crawl`."""

import argparse
import os

from websample.cli.options import add_store

EXAMPLES = """\
spiders:
  sampling_walk, wander_walk, bfs_levels, focused_crawl, average_clicks, geo_crawl

examples:
  websample crawl sampling_walk -a seeds=example.org -a pages=2000 -a run=mine
  websample crawl bfs_levels -a seeds=seeds.txt -a depth=2 -o pages.jsonl
  websample crawl focused_crawl -a seeds=example.org -a topic=Science -s DOWNLOAD_DELAY=2"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("spider")
    parser.add_argument(
        "options",
        nargs=argparse.REMAINDER,
        help="-a NAME=VALUE for an argument, -s NAME=VALUE for a setting, -o FILE for a feed",
    )
    add_store(parser)


def run(arguments: argparse.Namespace) -> None:
    from scrapy.cmdline import execute

    store = ["--store", arguments.store] if arguments.store else []
    os.environ.setdefault("SCRAPY_SETTINGS_MODULE", "websample.settings")
    execute(["websample", "crawl", arguments.spider, *store, *arguments.options])
