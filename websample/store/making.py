"""Runs that are made in one go, by a copy or an import: they appear whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from websample.analyses.data import RunInfo
from websample.errors import UserError
from websample.store.base import Store
from websample.store.codec import batches
from websample.store.liveness import SILENCE, now, state_of

UNFINISHED = "unfinished"  # a key of `progress`


@contextmanager
def making_run(store: Store, info: RunInfo) -> Iterator[None]:
    """Create a run, and delete it if the block fails. What `kill -9` left is replaced.

    The block must end by writing the run's final `progress`.
    """
    there = store.run_info(info.name)
    if there and there.progress.get(UNFINISHED):
        if state_of(there) == "running":
            raise unfinished(info.name)
        store.delete_run(info.name)
    blank = replace(info, updated=now(), end_reason=None, progress={UNFINISHED: True})
    if not store.create_run(blank):
        raise UserError(
            f"{store.location} already has a run named {info.name!r}. "
            "Choose another name with --run, or use `websample runs delete`"
        )
    try:
        yield
    except BaseException:
        with suppress(UserError):
            store.delete_run(info.name)
        raise


def copy_run(source: Store, name: str, target: Store, new_name: str | None = None) -> int:
    """Copy a run so that it can be analysed or resumed there. Returns the number of pages.

    The parts are read in the reverse of the order in which a crawl writes them, so the copy of
    a run that goes on is consistent.
    """
    info = source.run_info(name)
    if info is None or info.progress.get(UNFINISHED):
        raise source.no_such_run(name) if info is None else unfinished(name)
    copy, count = new_name or name, 0
    arguments = info.arguments | {"run": copy} if "run" in info.arguments else info.arguments
    with making_run(target, replace(info, name=copy, arguments=arguments)):
        blobs = {key: source.blob(name, key) for key in ("snapshot", "record")}
        for first, chunk in source.numbered_log(name):
            target.append_log(copy, first, chunk)
            target.update_run(copy, updated=now())
        for batch in batches(source.pages(name, probabilities=True, html=True), 500):
            target.put_pages(copy, batch)
            target.update_run(copy, updated=now())
            count += len(batch)
        for key, data in blobs.items():
            if data is not None:
                target.put_blob(copy, key, data)
        target.update_run(
            copy, updated=info.updated, end_reason=info.end_reason, progress=info.progress
        )
    return count


def unfinished(name: str) -> UserError:
    return UserError(
        f"the copy or import that makes {name!r} has not finished. "
        f"Wait for it; if it was killed, it can be repeated after {SILENCE} s"
    )
