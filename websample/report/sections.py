"""Running every analysis that applies to some runs."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from websample.analyses import catalog
from websample.analyses.data import RunData
from websample.analyses.result import Result
from websample.errors import UserError

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Section:
    name: str
    runs: list[str]
    result: Result


@dataclass(frozen=True)
class LeftOut:
    name: str
    runs: list[str]
    why: str


def find_sections(
    runs: Sequence[RunData], names: Iterable[str] = catalog.ANALYSES
) -> tuple[list[Section], list[LeftOut]]:
    """An analysis that fails is listed as left out, so that it does not cost the others."""
    found = [outcome for name in names for outcome in _try(name, runs)]
    sections = [one for one in found if isinstance(one, Section)]
    return sections, [one for one in found if isinstance(one, LeftOut)]


def _try(name: str, runs: Sequence[RunData]) -> Iterator[Section | LeftOut]:
    """Analyse the runs together if the analysis can, and otherwise each alone."""
    run_names = [run.info.name for run in runs]
    try:
        analysis = catalog.load(name)
        if (analysis.takes_several or len(runs) == 1) and analysis.applies(runs):
            yield Section(name, run_names, analysis.run(runs))
        elif len(runs) > 1:
            for run in runs:
                yield from _try(name, [run])
    except UserError as error:
        yield LeftOut(name, run_names, str(error))
    except Exception as error:
        logger.error("The analysis `%s` failed and is left out: %r", name, error)
        yield LeftOut(name, run_names, f"it failed with {type(error).__name__}")
