"""Parse files so that one that crashes, hangs or swells its parser costs only itself."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from factwell.building.workers import Failure, Workers
from factwell.documents import Options, document_id, load
from factwell.documents.contract import Content
from factwell.documents.formats import format_of
from factwell.documents.loading import documents_of
from factwell.errors import InputError
from factwell.records import Document, Problem

PARSER_SECONDS, PARSER_SECONDS_A_MEGABYTE = 60, 300
"""Generous, because scans are slow."""
PARSER_BYTES = 4 * 2**30

_STREAMED = ("text", "json_lines", "table", "tac_markup")
"""Formats that are parsed in linear time by Python alone, and may hold more documents than fit in memory."""
_MAILBOX = "mailbox"

Message = tuple[int | None, bytes]


def parse_files(
    paths: Sequence[Path], options: Options, workers: Workers
) -> Iterator[tuple[Path, Iterable[Document | Problem]]]:
    modules = {path: _module(path) for path in paths}
    whole = [path for path, module in modules.items() if module not in (*_STREAMED, _MAILBOX, None)]
    for path, result in workers.attempt(partial(_load_whole, options=options), whole, _file_seconds):
        yield path, [Problem(document_id(path), result.cause)] if isinstance(result, Failure) else result
    for path, module in modules.items():
        if module == _MAILBOX:
            yield path, documents_of(path, _messages(path, options, workers), options)
        elif module in (*_STREAMED, None):
            yield path, load(path, options)


def _module(path: Path) -> str | None:
    """None for a file that can't be read, of which `load` will say why."""
    try:
        module = format_of(path).module
        if module == "mail":
            from factwell.documents.mail import is_mailbox

            return _MAILBOX if is_mailbox(path) else module
    except (InputError, OSError):
        return None
    return module


def _messages(path: Path, options: Options, workers: Workers) -> Iterator[Content | InputError]:
    """Each is a task of its own, so that a bad attachment doesn't cost the mailbox."""
    from factwell.documents.mail import split_mailbox

    damage: list[InputError] = []

    def until_damaged() -> Iterator[Message]:
        try:
            yield from split_mailbox(path)
        except (InputError, OSError) as error:
            damage.append(error if isinstance(error, InputError) else InputError(path, f"can't be read: {error}"))

    read = partial(_load_message, path=path, options=options)
    for (line, _), result in workers.attempt(read, until_damaged(), lambda message: _seconds(len(message[1]))):
        yield from [InputError(path, result.cause, line)] if isinstance(result, Failure) else result
    yield from damage


def _file_seconds(path: Path) -> float:
    with suppress(OSError):
        return _seconds(path.stat().st_size)
    return PARSER_SECONDS


def _seconds(size: int) -> float:
    return PARSER_SECONDS + PARSER_SECONDS_A_MEGABYTE * size / 2**20


def _load_message(message: Message, path: Path, options: Options) -> list[Content | InputError]:
    from factwell.documents.mail import read_one

    with _bounded_memory():
        return list(read_one(path, *message, options))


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
