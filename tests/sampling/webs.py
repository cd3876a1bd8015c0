"""Small webs whose answers are known, and runs over them in memory."""

from functools import cache
from random import Random

import numpy as np

from websample.analyses.memory import MemoryRun
from websample.analyses.topics import topics
from websample.offline.graph import GraphWeb
from websample.offline.synthetic import SyntheticWeb
from websample.strategies.memory import crawl_in_memory
from websample.strategies.planner import Limits
from websample.strategies.sampling.adaptive import AdaptiveSampling

HOME = "http://site.test/"
synthetic = cache(SyntheticWeb)


@cache
def skewed(pages=1500):
    """Three pages in four are Quiet, but Loud ones have most of the links."""
    random = Random(0)
    urls = [f"{HOME}p/{page}" for page in range(pages)]
    labels = {url: "Loud" if random.random() < 0.25 else "Quiet" for url in urls}
    popular = [url for url in urls for _ in range(5 if labels[url] == "Loud" else 1)]
    edges = [
        (url, random.choice(popular))
        for url in urls
        for _ in range(15 if labels[url] == "Loud" else 4)
    ]
    web = GraphWeb.from_edges([*edges, *zip(urls, urls[1:] + urls[:1], strict=True)], labels)
    web.seeds = [url for url in urls if labels[url] == "Loud"][:2]
    return web


def sections(sizes):
    """A home page, and for each topic a folder whose index lists all its pages."""
    labels, edges = {HOME: "Home"}, []
    for topic, size in sizes.items():
        index = f"{HOME}{topic}/index.html"
        pages = [f"{HOME}{topic}/page-{page}.html" for page in range(1, size)]
        labels |= dict.fromkeys([index, *pages], topic)
        edges += [(HOME, index), *((index, page) for page in pages)]
    web = GraphWeb.from_edges(edges, labels)
    web.seeds = [HOME]
    return web


def sampled(web, pages, seed=0, *, strategy=None, reply=None, fields=None, arguments=None, **given):
    strategy = strategy or AdaptiveSampling(
        seed, backlinks="backlinks" in given, frame="frame" in given
    )
    seeds = given.pop("seeds", None) or web.seeds
    limits = Limits(pages, host_concurrency=2)
    crawl = crawl_in_memory(strategy, reply or web.reply, seeds, limits, **given)
    return MemoryRun(crawl, web.topics, fields or web.fields, arguments=arguments)


def row_of(run, topic, **options):
    return next(row for row in topics(run, **options).topics if row.topic == topic)


def mean_share(runs, topic):
    return np.mean([row_of(run, topic).share for run in runs])
