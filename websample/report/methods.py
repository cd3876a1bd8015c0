"""What a researcher needs to describe a run, and to make it again."""

import re
import shlex
from collections.abc import Iterable
from typing import Any

from websample.analyses.data import RunData
from websample.analyses.outcomes import counted
from websample.analyses.result import Result
from websample.report.population import describe_start, seed_urls
from websample.report.spiders import kind_of
from websample.store.open import redacted

MOST_SEEDS = 8  # more go in a file
SEEDS_FILE = "seeds.txt"
_SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z])")


def methods_paragraph(run: RunData, results: Iterable[Result]) -> str:
    info = run.info
    version = info.versions.get("websample", "")
    first, last = info.started[:10], info.updated[:10]
    when = f" between {first} and {last}" if first != last else f" on {first}" if first else ""
    how = f"Pages were collected{when} with {f'websample {version}'.strip()}, by "
    how += kind_of(info).method
    if (seed := info.arguments.get("random_seed")) is not None:
        how += f" (random seed {seed})"
    sentences = [f"{how}."]
    if info.spider != "import":
        sentences.append(describe_start(run))
    for result in results:  # several estimates from one sample each describe that sample
        sentences += _SENTENCE_END.split(result.methods())
    if (card := info.model) and card.identity:
        size = counted(len(card.topics), "topic")
        accuracy = "was not tested"
        if measured := card.details.get("accuracy"):
            accuracy = f"had a held-out accuracy of {measured[0]:.0%} at the top level"
        sentences.append(
            f"The model “{card.name}” ({size}, digest {card.identity[:12]}) {accuracy}."
        )
    return " ".join(dict.fromkeys(filter(None, sentences)))


def crawl_command(run: RunData) -> str | None:
    """The command that makes the run again under a new name, since its own would resume it."""
    info = run.info
    if info.spider == "import":
        return None
    seeds = SEEDS_FILE if seeds_file(run) else seed_urls(run)
    arguments = {**info.arguments, "seeds": seeds, "run": f"{info.name}-again"}
    lines = [f"websample crawl {shlex.quote(info.spider)}"]
    for name, value in arguments.items():
        if value is not None and value != []:
            lines.append(f"-a {shlex.quote(f'{name}={_argument(value)}')}")
    return " \\\n  ".join(lines)


def seeds_file(run: RunData) -> bytes | None:
    """The seeds as a file, if they do not fit on a command line."""
    seeds = seed_urls(run)
    if len(seeds) > MOST_SEEDS or any("," in seed for seed in seeds):
        return "".join(f"{seed}\n" for seed in seeds).encode()
    return None


def _argument(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(map(_argument, value))
    if isinstance(value, bool):
        return str(value).lower()
    return redacted(str(value)) if "://" in str(value) else str(value)
