"""Which pages a run's figures describe, in words."""

from websample.analyses.data import RunData
from websample.analyses.estimators.population import Population, population_of
from websample.analyses.estimators.sample import sample_of
from websample.errors import UserError
from websample.pages.urls import host_of

NAMED_SEEDS = 2


def find_population(run: RunData) -> Population | None:
    """None if the run has too few pages to describe any."""
    try:
        return population_of(run, sample_of(run))[0]
    except UserError:
        return None


def seed_urls(run: RunData) -> list[str]:
    return [run.graph.urls[seed] for seed in run.graph.seeds.tolist()]


def place(run: RunData) -> str:
    """A few words for a title."""
    scope = run.info.arguments.get("scope", "web")
    if run.info.spider == "import" or not len(run.graph.seeds):
        return run.info.name
    if scope in ("site", "domain"):
        return _hosts(run)
    return f"the web around {_hosts(run)}" if scope == "web" else str(scope)


def describe_population(run: RunData) -> str:
    if not (population := find_population(run)):
        return "None: too few pages were read."
    if run.info.spider == "import":
        return f"The {population.pages_fetched:,} pages in the imported files, and no others."
    text = f"{population.description[0].upper()}{population.description[1:]}."
    if population.design == "no sample":
        text += " They were not chosen at random, so they do not stand for any others."
    else:
        text += " Only distinct, live HTML pages count."
    return f"{text} {describe_start(run)}"


def describe_start(run: RunData) -> str:
    """The seeds and the scope."""
    scope, seeds = run.info.arguments.get("scope", "web"), seed_urls(run)
    named = " and ".join(seeds) if len(seeds) <= NAMED_SEEDS else f"{len(seeds):,} seed URLs"
    limit = {
        "web": "followed links to any site",
        "site": f"stayed on {_hosts(run)}",
        "domain": f"stayed on {_hosts(run)}, with subdomains",
    }.get(scope, f"stayed under {scope}")
    frame = ", read a sitemap or list of URLs (the frame)," if len(run.graph.frame) else ""
    return f"The run began at {named}{frame} and {limit}."


def _hosts(run: RunData) -> str:
    hosts = list(dict.fromkeys(map(host_of, seed_urls(run))))
    if len(hosts) <= NAMED_SEEDS:
        return " and ".join(hosts)
    return f"{hosts[0]} and {len(hosts) - 1:,} other sites"
