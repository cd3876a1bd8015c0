"""Runs of the synthetic web, made in memory."""

from functools import cache

from websample.analyses.memory import MemoryRun
from websample.offline.synthetic import SyntheticWeb
from websample.strategies.memory import crawl_in_memory
from websample.strategies.planner import Limits


@cache
def synthetic_web():
    return SyntheticWeb(pages=3000, seed=1)


def memory_run(strategy, pages, *, web=None, fields=None, topics=None, **details):
    web = web or synthetic_web()
    crawl = crawl_in_memory(strategy, web.reply, web.seeds, Limits(pages))
    return MemoryRun(crawl, topics or web.topics, fields or web.fields, **details)
