"""The second step of a build: read each stored text that the current models haven't read."""

from collections.abc import Iterator, Mapping
from functools import lru_cache, partial

from factwell.building.report import BuildReport, Progress
from factwell.building.workers import Workers
from factwell.reading import syntax_model
from factwell.reading.pipeline import Pipeline
from factwell.records import Document, Reading
from factwell.store import Store

_TASK_CHARACTERS = 30_000
_SMALL_JOB_CHARACTERS = 60_000


def read_documents(store: Store, workers: Workers, progress: Progress, report: BuildReport) -> None:
    models = tuple(store.models.data())
    digest = _pipeline(models).digest
    wanted = store.readings.wanted(digest)
    if not wanted:
        return
    # Fetch it once, and fail here if that can't be done, rather than in every worker.
    syntax_model.locate()
    progress("Reading", 0, len(wanted))
    small = sum(wanted.values()) <= _SMALL_JOB_CHARACTERS or len(wanted) == 1
    for readings in workers.map(partial(_read, models=models), _tasks(store, wanted), small):
        store.readings.put(readings, digest)
        report.read += len(readings)
        progress("Reading", report.read, len(wanted))


def _tasks(store: Store, wanted: Mapping[str, int]) -> Iterator[list[Document]]:
    task, size = [], 0
    for fingerprint, characters in wanted.items():
        if document := store.documents.with_fingerprint(fingerprint):
            task.append(document)
            size += characters
        if size >= _TASK_CHARACTERS:
            yield task
            task, size = [], 0
    if task:
        yield task


@lru_cache(maxsize=1)
def _pipeline(models: tuple[bytes, ...]) -> Pipeline:
    return Pipeline(models)


def _read(documents: list[Document], models: tuple[bytes, ...]) -> list[Reading]:
    return [_pipeline(models).read(document) for document in documents]
