"""Applying a function to a stream of jobs on several cores, in order and in bounded memory."""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from threading import Thread
from typing import Any, TypeVar

from websample.errors import UserError

Job = TypeVar("Job")
Done = TypeVar("Done")

_function: Callable[[Any], Any]  # in a worker


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def workers_for(
    function: Callable[[Job], Done], count: int
) -> Iterator[Callable[[Iterable[Job]], Iterator[Done]]]:
    """Gives a `map` of `function`. Enter it before opening a store: no connection may be forked."""
    if count == 1:
        yield partial(map, function)
        return
    pool = ProcessPoolExecutor(count, initializer=_begin, initargs=(function,))

    def ordered_map(jobs: Iterable[Job]) -> Iterator[Done]:
        waiting: deque[Future[Done]] = deque()
        for job in jobs:
            waiting.append(pool.submit(_work, job))
            if len(waiting) > 3 * count:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()

    try:
        pool.submit(int).result()  # starts the processes now
        yield ordered_map
    except BrokenProcessPool:
        raise UserError("a worker was killed, perhaps for memory. Try fewer --workers") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _begin(function: Callable[[Any], Any]) -> None:
    global _function
    _function = function
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(job: Any) -> Any:
    return _function(job)
