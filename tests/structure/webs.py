"""Small in-memory webs whose answers are known."""

import random
from dataclasses import dataclass, field

import networkx as nx

from websample.analyses.memory import MemoryRun
from websample.pages.outcome import Outcome
from websample.strategies.bfs_levels import BfsLevels
from websample.strategies.memory import crawl_in_memory
from websample.strategies.planner import Limits, Reply


def url(name):
    return f"http://site.test/{name}"


@dataclass
class Web:
    """URLs that are neither in `links` nor in `redirects` are dead."""

    links: dict
    redirects: dict = field(default_factory=dict)
    topics: dict = field(default_factory=dict)
    html: dict = field(default_factory=dict)

    @classmethod
    def of(cls, redirects=None, topics=None, **links):
        """From one-letter page names: `Web.of(a="bc", b="")`."""
        return cls(
            {url(page): [url(target) for target in targets] for page, targets in links.items()},
            {url(page): url(target) for page, target in (redirects or {}).items()},
            {url(page): topic for page, topic in (topics or {}).items()},
        )

    def reply(self, page):
        if page in self.redirects:
            return Reply(page, Outcome.REDIRECTED, [self.redirects[page]])
        if page in self.links:
            return Reply(page, Outcome.FETCHED, self.links[page])
        return Reply(page, Outcome.DEAD)

    def resolve(self, page):
        for _ in range(10):
            page = self.redirects.get(page, page)
        return page

    def networkx(self):
        """Live pages, and the distinct links between them after redirects."""
        graph = nx.DiGraph()
        graph.add_nodes_from(self.links)
        for page, targets in self.links.items():
            ends = set(map(self.resolve, targets)) - {page}
            graph.add_edges_from((page, end) for end in sorted(ends) if end in self.links)
        return graph

    def run(self, strategy, seeds, spider, budget=10**6, arguments=None, **options):
        crawl = crawl_in_memory(strategy, self.reply, seeds, Limits(budget), **options)
        return MemoryRun(
            crawl,
            sorted(set(self.topics.values())) or ["Any"],
            lambda page: {"url": page, "topic": self.topics.get(page), "html": self.html.get(page)},
            name=spider,
            spider=spider,
            arguments=arguments,
        )

    def census(self):
        return self.run(BfsLevels(), list(self.links), "bfs_levels")


def random_web(pages=300, hosts=10, seed=0, topics=("Arts", "Science", "Sports"), on_topic=0.7):
    """Links mostly stay on topic. Some are dead, and some go through one or two redirects."""
    rng = random.Random(seed)
    urls = [f"http://www.host{rng.randrange(hosts)}.test/{page}" for page in range(pages)]
    web = Web({}, topics={page: rng.choice(topics) for page in urls})
    by_topic = {topic: [page for page in urls if web.topics[page] == topic] for topic in topics}

    def link(page):
        target = rng.choice(by_topic[web.topics[page]] if rng.random() < on_topic else urls)
        while rng.random() < 0.15:
            web.redirects[f"{target}/old"] = target
            target += "/old"
        return f"{target}/gone" if rng.random() < 0.05 else target

    for page in urls:
        targets = [link(page) for _ in range(rng.choice([1, 2, 3, 4, 12]))]
        web.links[page] = [target for target in dict.fromkeys(targets) if target != page]
    return web
