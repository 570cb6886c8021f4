"""Write a file whole or not at all."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from factwell.errors import InputError


@contextmanager
def writing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Open a file that takes the place of `path` only once the block has ended well."""
    given = Path(path)
    if given.is_dir():
        raise InputError(given, "it is a folder; name a file to write")
    if given.exists() and not given.is_file():  # a pipe or a device
        with given.open("wb") as stream:
            yield stream
        return
    target = given.resolve()
    # A database's latest changes are in the files beside it.
    if any(map(_is_database, {target, Path(re.sub("-(wal|shm|journal)$", "", str(target)))})):
        raise InputError(given, "it is a database or part of one, which writing would destroy; name another file")
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{target.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as stream:
            if target.exists():
                shutil.copymode(target, partial)
            yield stream
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"
