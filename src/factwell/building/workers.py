"""Run tasks on every core, with a bounded number in flight."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from types import TracebackType
from typing import Self, TypeVar

Task, Result = TypeVar("Task"), TypeVar("Result")

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS"), "1")


class Workers:
    """Processes start when a job first needs them. They never import the caller's main module."""

    def __init__(self, count: int | None = None) -> None:
        import loky

        self.count = count or loky.cpu_count()
        self._pool: Executor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=error is not None)  # type: ignore[call-arg]

    def map(self, function: Callable[[Task], Result], tasks: Iterable[Task], small: bool = False) -> Iterator[Result]:
        """Give results in order. A `small` job isn't worth starting processes for."""
        if small or self.count == 1:
            yield from map(function, tasks)
            return
        if self._pool is None:
            import loky

            self._pool = loky.ProcessPoolExecutor(self.count, env=_ONE_THREAD)
        running: deque[Future[Result]] = deque()
        for task in tasks:
            running.append(self._pool.submit(function, task))
            if len(running) >= 4 * self.count:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
