"""Parse files so that one that crashes, hangs or swells its parser costs only itself."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from factwell.building.workers import Failure, Workers
from factwell.documents import Options, document_id, load
from factwell.documents.formats import format_of
from factwell.errors import InputError
from factwell.records import Document, Problem

PARSER_SECONDS, PARSER_SECONDS_A_MEGABYTE = 60, 300
"""Generous, because scans are slow."""
PARSER_BYTES = 4 * 2**30

_STREAMED = ("text", "json_lines", "table", "tac_markup")
"""Formats that are parsed in linear time by Python alone, and may hold more documents than fit in memory."""


def parse_files(
    paths: Sequence[Path], options: Options, workers: Workers
) -> Iterator[tuple[Path, Iterable[Document | Problem]]]:
    risky = dict.fromkeys(path for path in paths if not _is_streamed(path))
    for path, result in workers.attempt(partial(_load_whole, options=options), risky, _seconds):
        yield path, [Problem(document_id(path), result.cause)] if isinstance(result, Failure) else result
    yield from ((path, load(path, options)) for path in paths if path not in risky)


def _is_streamed(path: Path) -> bool:
    try:
        return format_of(path).module in _STREAMED
    except (InputError, OSError):
        return True  # `load` will say why


def _seconds(path: Path) -> float:
    size = 0
    with suppress(OSError):
        size = path.stat().st_size
    return PARSER_SECONDS + PARSER_SECONDS_A_MEGABYTE * size / 2**20


def _load_whole(path: Path, options: Options) -> list[Document | Problem]:
    with _bounded_memory():
        return list(load(path, options))


@contextmanager
def _bounded_memory() -> Iterator[None]:
    if sys.platform != "linux":
        yield
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    bound = PARSER_BYTES if soft == resource.RLIM_INFINITY else min(soft, PARSER_BYTES)
    resource.setrlimit(resource.RLIMIT_DATA, (bound, hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, (soft, hard))
