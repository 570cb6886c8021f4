"""Run tasks on a Dask cluster. Workers need factwell installed; all else is sent to them."""

import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, Self

from factwell.building.workers import TASKS_A_WORKER, Failure, Result, Task
from factwell.errors import FactwellError
from factwell.reading import syntax_model

try:
    import distributed
except ImportError as error:
    raise FactwellError('A cluster needs Dask. In factwell\'s folder, run: pip install ".[cluster]"') from error

CONNECT_SECONDS = 15
WORKER_SECONDS = 120


class _Supplies(distributed.WorkerPlugin):
    """Takes a job's function, with the models in it, and the parser to each worker once, late joiners too."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self.name = f"factwell-{uuid.uuid4().hex}"
        self.function = function
        self.parser = syntax_model.pack()

    def setup(self, worker: distributed.Worker) -> None:
        syntax_model.unpack(self.parser)


def _call(supplies: str, task: object) -> object:
    plugin = distributed.get_worker().plugins[supplies]
    assert isinstance(plugin, _Supplies)
    return plugin.function(task)


class Cluster:
    def __init__(self, address: str) -> None:
        self._address = address
        try:
            self._client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise FactwellError(f"No Dask scheduler answers at {address}: {error}") from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def attempt(
        self, function: Callable[[Task], Result], tasks: Iterable[Task], seconds: Callable[[Task], float]
    ) -> Iterator[tuple[Task, Result | Failure]]:
        """The scheduler runs a dead worker's tasks again elsewhere."""
        supplies, waiting = _Supplies(function), iter(tasks)
        running: deque[tuple[Task, distributed.Future]] = deque()
        try:
            self._client.register_plugin(supplies)
            while True:
                room = max(TASKS_A_WORKER * self._threads() - len(running), 0)
                for task in islice(waiting, room):
                    running.append((task, self._client.submit(_call, supplies.name, task, pure=False)))
                if not running:
                    return
                task, future = running.popleft()
                # Dask keeps no order, so all the tasks in flight may run before this one.
                yield task, self._await(future, TASKS_A_WORKER * seconds(task))
        except (OSError, ImportError, distributed.CancelledError) as error:
            raise FactwellError(
                f"The cluster at {self._address} failed ({error}). Check that it runs, and that each worker has "
                "this version of factwell. What was read is kept."
            ) from error
        finally:
            if self._client.status == "running":
                self._client.unregister_worker_plugin(supplies.name)

    def _threads(self) -> int:
        if not (threads := sum(self._client.nthreads().values())):
            self._client.wait_for_workers(1, WORKER_SECONDS)
        return max(int(threads), 1)

    @staticmethod
    def _await(future: distributed.Future, seconds: float) -> Any:
        try:
            return future.result(seconds)
        except distributed.KilledWorker:
            return Failure("it crashed each worker that read it")
        except TimeoutError:
            future.cancel()
            return Failure(f"it was given up after {seconds:,.0f} seconds")
