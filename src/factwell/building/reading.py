"""The second step of a build: read each stored text that the current models haven't read."""

from collections.abc import Iterator, Mapping
from functools import lru_cache, partial

from factwell.building.report import BuildReport, Progress
from factwell.building.workers import Engine, Failure, Workers
from factwell.errors import FactwellError, ModelError
from factwell.reading import syntax_model
from factwell.reading.pipeline import Pipeline
from factwell.records import Document, Problem, Reading
from factwell.store import Store

Batch = list[Document]

_TASK_CHARACTERS = 30_000
_SMALL_JOB_CHARACTERS = 60_000
_FAILED = "failed"
"""In place of a pipeline's digest, so that the next build tries again."""


def read_documents(store: Store, engine: Engine, progress: Progress, report: BuildReport) -> None:
    models = tuple(store.models.data())
    digest = _pipeline(models).digest
    wanted = store.readings.wanted(digest)
    if not wanted:
        return
    # Fetch it once, and fail here if that can't be done, rather than in every worker.
    syntax_model.locate()
    progress("Reading", 0, len(wanted))
    read = partial(_read, models=models, digest=digest)

    def keep(results: Iterator[tuple[Batch, list[Reading] | Failure]]) -> list[tuple[Document, Failure]]:
        failed = []
        for batch, result in results:
            if isinstance(result, Failure):
                failed += [(document, result) for document in batch]
                continue
            store.readings.put(result, digest)
            report.read += len(result)
            progress("Reading", report.read, len(wanted))
        return failed

    if isinstance(engine, Workers) and sum(wanted.values()) <= _SMALL_JOB_CHARACTERS:
        suspects = keep((batch, read(batch)) for batch in _batches(store, wanted))
    else:
        suspects = keep(engine.attempt(read, _batches(store, wanted), _seconds))
    # One document spoils its batch, so each gets a turn alone.
    failed = keep(engine.attempt(read, ([document] for document, _ in suspects), _seconds)) if suspects else []
    for document, failure in failed:
        report.problems.append(Problem(document.id, f"stored, but no facts were read: {failure.cause}"))
        store.readings.put([Reading(document.id, document.fingerprint, document.date, (), (), ())], _FAILED)


def _batches(store: Store, wanted: Mapping[str, int]) -> Iterator[Batch]:
    batch, size = [], 0
    for fingerprint, characters in wanted.items():
        if document := store.documents.with_fingerprint(fingerprint):
            batch.append(document)
            size += characters
        if size >= _TASK_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _seconds(batch: Batch) -> float:
    """About a hundred times what prose takes."""
    return 300 + sum(len(document.text) for document in batch) / 150


@lru_cache(maxsize=1)
def _pipeline(models: tuple[bytes, ...]) -> Pipeline:
    return Pipeline(models)


def _read(batch: Batch, models: tuple[bytes, ...], digest: str) -> list[Reading] | Failure:
    pipeline = _pipeline(models)
    if pipeline.digest != digest:
        raise ModelError("A worker has another version of factwell. Install the same one everywhere.")
    try:
        return [pipeline.read(document) for document in batch]
    except FactwellError:
        raise
    except Exception as error:  # One document must not end a build.
        _check_installation(pipeline)
        return Failure(f"the reader failed ({type(error).__name__}: {str(error)[:200]})")


def _check_installation(pipeline: Pipeline) -> None:
    """Tell a reader that fails on everything from a document that it fails on."""
    try:
        pipeline.read(Document("", "Ada Vole was born in Lyon."))
    except Exception as error:
        raise ModelError(f"The reader can't run ({type(error).__name__}: {error}). Install factwell again.") from error
