"""Work spread over all cores, by processes that share what is already in memory."""

import ctypes
import gc
import os
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain, islice
from threading import Thread
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from crossvoc.files.errors import CrossvocError

T = TypeVar("T")
R = TypeVar("R")

WORTH_A_PROCESS = 64  # items; below this, starting processes costs more than it saves
CHUNKS_PER_CORE = 16
WAITING_PER_CORE = 2  # items of a stream; more keep no worker busier, and take memory
MOST_THREADS = 4  # more mostly wait for the interpreter
KEPT_MEMORY = 31 << 20  # bytes; just below the most that glibc adapts to
WORTH_COLLECTING = 5000  # records
LOOK_PAUSE = 0.2  # seconds between two looks at lasting workers

_job: Callable[[Any], Any] | None = None
_may_fork = ContextVar("may_fork", default=True)


def in_parallel(
    function: Callable[[T], R], items: Sequence[T], *, least: int = WORTH_A_PROCESS
) -> list[R]:
    """`function` of each item, in order. The items are inherited, and the results are pickled."""
    if len(items) == 1:  # as for a query, which would spend longer on limiting BLAS
        return [function(items[0])]
    workers = min(cores(), len(items)) if len(items) >= least else 1
    with _workers(lambda place: function(items[place]), workers) as pool:
        if pool is None:
            return [function(item) for item in items]
        chunk = max(1, len(items) // (workers * CHUNKS_PER_CORE))
        return list(pool.map(_work, range(len(items)), chunksize=chunk))


def streamed(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """`function` of each item, in order, while this process makes the next. Both are pickled."""
    rest = iter(items)
    first = list(islice(rest, cores()))
    with _workers(function, len(first)) as pool:
        if pool is None:
            yield from map(function, chain(first, rest))
            return
        pending: deque[Future[R]] = deque()
        for item in chain(first, rest):
            pending.append(pool.submit(_work, item))
            if len(pending) > WAITING_PER_CORE * len(first):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def in_threads(function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """For work on large arrays, during which numpy and scipy let other threads run."""
    if (threads := min(_usable_cores(), len(items), MOST_THREADS)) < 2:
        return [function(item) for item in items]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(function, items))


def side_by_side(one: Callable[[], T], other: Callable[[], R]) -> tuple[T, R]:
    """As `in_threads`, for two different things."""
    jobs: list[Callable[[], Any]] = [one, other]
    first, second = in_threads(lambda job: job(), jobs)
    return first, second


def keep_running(work: Callable[[], None], count: int, is_over: Callable[[], bool]) -> None:
    """Does `work` in so many processes, and replaces any that ends. At last they get SIGTERM."""

    from multiprocessing.context import ForkProcess

    def started() -> ForkProcess:
        process = ForkProcess(target=adopted)
        process.start()
        return process

    def adopted() -> None:
        _adopt(lambda _: None)
        work()

    workers: list[ForkProcess] = []
    try:
        while not is_over():
            workers = [each for each in workers if each.is_alive()]
            workers += (started() for _ in range(count - len(workers)))
            time.sleep(LOOK_PAUSE)
    finally:
        for each in workers:
            each.terminate()
        for each in workers:
            each.join()


@contextmanager
def in_one_process() -> Iterator[None]:
    """For work that a search does: a fork would inherit the locks that other threads hold."""
    before = _may_fork.set(False)
    try:
        yield
    finally:
        _may_fork.reset(before)


def cores() -> int:
    """How many processes may work. Only Linux forks safely, and a worker starts none of its own."""
    return _usable_cores() if sys.platform == "linux" and _job is None and _may_fork.get() else 1


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@contextmanager
def _workers(job: Callable[[Any], Any], count: int) -> Iterator[Executor | None]:
    """Processes in which `_work` is `job`; None where one would do."""
    with threadpool_limits(1):  # also makes results independent of the number of cores
        if count < 2:
            yield None
            return
        from concurrent.futures import ProcessPoolExecutor  # which a search never needs
        from multiprocessing import get_context

        return_freed_memory()
        pool = ProcessPoolExecutor(count, get_context("fork"), _adopt, (job,))
        try:
            yield pool
        except BrokenExecutor:
            raise CrossvocError(
                "A worker process was killed, most likely for lack of memory. Free some, or give "
                "crossvoc fewer cores, as in `taskset -c 0 crossvoc ...`."
            ) from None
        finally:
            pool.shutdown(cancel_futures=True)


def in_background(work: Callable[..., R], *arguments: Any) -> Future[R]:
    """Run in a thread that, unlike an executor's, cannot keep the process from ending."""
    future: Future[R] = Future()

    def run() -> None:
        try:
            future.set_result(work(*arguments))
        except Exception as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return future


def keep_freed_memory() -> None:
    """Saves the time of getting each large temporary array's pages from the system again.

    Once glibc has seen a large block freed, it keeps blocks of up to that size for the next use.
    """
    np.empty(KEPT_MEMORY, np.uint8)


def return_freed_memory() -> None:
    """glibc keeps it for later, and each worker that used it would get a copy of its own."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def free_garbage(records: int) -> None:
    """After a step of a build. For a few records, looking for garbage takes as long as the step."""
    if records >= WORTH_COLLECTING:
        gc.collect()
        return_freed_memory()


def _adopt(job: Callable[[Any], Any]) -> None:
    global _job
    _job = job
    keep_freed_memory()
    gc.freeze()  # a collection would write to every inherited object, and so copy its page
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker without a traceback
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A worker that outlived a killed build would keep its memory, and the store's lock."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _work(item: Any) -> Any:
    assert _job is not None
    return _job(item)
