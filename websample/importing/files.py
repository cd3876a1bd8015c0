"""Importing files of either kind as one run."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from websample import __version__
from websample.analyses.data import RunInfo
from websample.errors import UserError
from websample.files.warc import is_warc
from websample.importing.archives import PageReader, Responses, log_replies
from websample.importing.edges import import_edges
from websample.importing.labels import Labels
from websample.importing.log import ImportLog
from websample.importing.workers import workers_for
from websample.store.liveness import now
from websample.store.making import making_run
from websample.store.open import open_store
from websample.topics.card import ModelCard
from websample.topics.model import TopicModel


@dataclass(frozen=True, kw_only=True)
class Import:
    paths: Sequence[Path]
    run: str
    location: str
    seeds: Sequence[str] = ()
    model: str | None = None
    labels: Labels | None = None
    base: str | None = None
    keep_html: bool = True
    skip_damage: bool = False
    workers: int = 1


def import_files(job: Import) -> ImportLog:
    """Make the run, or fail and leave none."""
    for path in job.paths:
        if not path.is_file():
            raise UserError(f"{path} is not a plain file. Save it as one first")
    kinds = set(map(is_warc, job.paths))
    if len(kinds) > 1:
        raise UserError("some of these files are WARCs and some are not. Import them as two runs")
    if kinds == {True}:
        return _import_archives(job)
    if job.model:
        raise UserError("an edge list has no text for --model to read. Give topics with --labels")
    with _new_run(job, job.labels.card if job.labels else None) as log:
        import_edges(log, job.paths, job.base, job.labels)
        _finish(job, log)
    return log


def _import_archives(job: Import) -> ImportLog:
    if job.base:
        raise UserError("--base is for edge lists. Leave it out for WARCs")
    topics = job.labels or TopicModel.load(job.model)
    reader = PageReader(job.location, job.run, topics, job.keep_html)
    with workers_for(reader, job.workers) as read, _new_run(job, topics.card) as log:
        responses = Responses(job.paths, log, job.skip_damage)
        log_replies(log, read(responses))
        _finish(job, log, responses.damaged)
    return log


@contextmanager
def _new_run(job: Import, card: ModelCard | None) -> Iterator[ImportLog]:
    info = RunInfo(job.run, "import", {"seeds": []}, card, {"websample": __version__}, now(), now())
    with open_store(job.location, create=True) as store, making_run(store, info):
        yield ImportLog(store, job.run)


def _finish(job: Import, log: ImportLog, damaged: Sequence[Path] = ()) -> None:
    if damaged:
        names = ", ".join(path.name for path in damaged)
        log.end_reason = f"its files were read, but {names} only up to a damaged record"
    arguments = {"files": list(map(str, job.paths)), "model": job.model, "base": job.base}
    log.finish(job.seeds, arguments)
