"""Finding the files to read, and naming them."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from factwell.records import Problem

# Hidden files, Office's lock files, what file managers and archivers leave, and knowledge bases with their side files.
_PASSED_OVER = re.compile(
    r"\..*|~\$.*|desktop\.ini|__MACOSX|.*\.(?:db|sqlite3?)(?:[-.](?:wal|shm|journal|lock))?", re.IGNORECASE | re.DOTALL
)


def document_id(path: str | Path) -> str:
    """The id of a file's document, which is also its origin: the same from every folder and through every link."""
    return os.fsencode(os.path.realpath(path)).decode("utf-8", "backslashreplace")


def find_files(inputs: Iterable[str | Path] | str | Path) -> Iterator[Path | Problem]:
    """Each file among the inputs or under them, once, with each folder in order of name."""
    seen: set[str] = set()
    pending = [Path(each) for each in ([inputs] if isinstance(inputs, str | Path) else inputs)][::-1]
    while pending:
        path = pending.pop()
        origin = document_id(path)
        if origin in seen:
            continue
        seen.add(origin)
        try:
            path.stat()
            if path.is_dir():
                children = (child for child in path.iterdir() if not _PASSED_OVER.fullmatch(child.name))
                pending += sorted(children, key=lambda child: child.name, reverse=True)
            elif path.is_file():
                yield path
            else:
                yield Problem(origin, "not a regular file; save what it holds to one")
        except OSError as error:
            yield Problem(origin, f"can't be opened: {error.strerror}")
