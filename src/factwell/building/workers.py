"""Run tasks on every core, with a bounded number in flight, and outlive a task that kills or hangs its process."""

import os
import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any, Protocol, Self, TypeVar

from factwell.errors import FactwellError

Task = TypeVar("Task")
Result = TypeVar("Result")
TASKS_A_WORKER = 4

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS"), "1")


@dataclass(frozen=True, slots=True)
class Failure:
    """In place of the result of a task that its process didn't survive."""

    cause: str


class Engine(Protocol):
    """Where tasks run: local processes, or a cluster."""

    def attempt(
        self, function: Callable[[Task], Result], tasks: Iterable[Task], seconds: Callable[[Task], float]
    ) -> Iterator[tuple[Task, Result | Failure]]:
        """Give each task with its result. A task may run twice, and is given up after its `seconds`."""


class Workers:
    """Processes start when a job first needs them. They never import the caller's main module."""

    def __init__(self, count: int | None = None) -> None:
        import loky

        if count is not None and count < 1:
            raise FactwellError("There must be at least one worker.")
        self.count = count or loky.cpu_count()
        self._pool: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=True)
            self._pool = None

    def map(self, function: Callable[[Task], Result], tasks: Iterable[Task], small: bool = False) -> Iterator[Result]:
        """Give results in order. A `small` job isn't worth starting processes for."""
        if small or self.count == 1:
            yield from map(function, tasks)
            return
        for _, result in self.attempt(function, tasks, lambda _: threading.TIMEOUT_MAX):
            if isinstance(result, Failure):
                raise FactwellError(f"A task failed: {result.cause}.")
            yield result

    def attempt(
        self, function: Callable[[Task], Result], tasks: Iterable[Task], seconds: Callable[[Task], float]
    ) -> Iterator[tuple[Task, Result | Failure]]:
        """In order, and always in other processes."""
        waiting = iter(tasks)
        running: deque[tuple[Task, Future[Result]]] = deque()
        while True:
            room = TASKS_A_WORKER * self.count - len(running)
            running.extend((task, self._submit(function, task)) for task in islice(waiting, room))
            if not running:
                return
            task, future = running.popleft()
            result = self._await(future, seconds(task))
            if isinstance(result, Failure):
                # Any task in flight may have broken the pool, or have been starved by another. Alone, this one tells.
                self.stop()
                result = self._await(self._submit(function, task), seconds(task))
                if isinstance(result, Failure):
                    self.stop()
                running = deque((t, f if _succeeded(f) else self._submit(function, t)) for t, f in running)
            yield task, result

    def _submit(self, function: Callable[[Task], Result], task: Task) -> Future[Result]:
        import loky

        if self._pool is None:
            # loky replaces a worker whose caches have grown, which is welcome and no news to the user.
            warnings.filterwarnings("ignore", "A worker (was restarted|stopped) while some jobs", UserWarning)
            with _deaf_to_interrupts():
                self._pool = loky.ProcessPoolExecutor(
                    self.count, initializer=_serve, initargs=[os.getpid()], env=_ONE_THREAD
                )
                return self._submit(function, task)
        future: Future[Result] = Future()
        try:
            future = self._pool.submit(function, task)
        except BrokenExecutor as error:
            future.set_exception(error)
        return future

    @staticmethod
    def _await(future: Future[Result], seconds: float) -> Result | Failure:
        if not wait([future], seconds).done:
            return Failure(f"it was given up after {seconds:,.0f} seconds")
        if isinstance(future.exception(), BrokenExecutor):
            return Failure("it crashed the process that was reading it, or memory ran out")
        return future.result()


def _succeeded(future: Future[Result]) -> bool:
    return future.done() and not future.cancelled() and future.exception() is None


@contextmanager
def _deaf_to_interrupts() -> Iterator[None]:
    """Processes inherit this, so that Ctrl-C draws no traceback from one that is still starting."""
    if threading.current_thread() is not threading.main_thread() or not signal.getsignal(signal.SIGINT):
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the parent, and don't outlive it if it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # On Windows a virtual environment's launcher stands between the two.
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()
