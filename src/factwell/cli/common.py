"""Options and output that commands share."""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from factwell.building.report import Progress
from factwell.knowledge_base import DEFAULT_PATH, KnowledgeBase

if TYPE_CHECKING:
    from rich.console import Console

DEFAULT_KB = Path(DEFAULT_PATH)
KbOption = Annotated[Path, typer.Option("--kb", metavar="FILE", envvar="FACTWELL_KB", help="The knowledge base.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
FeaturesOption = Annotated[
    str | None, typer.Option(metavar="SET", help="The validator's: voting+linguistic, all, linguistic or voting.")
]
WorkersOption = Annotated[int | None, typer.Option(min=1, metavar="N", help="Processes to use; one a core by default.")]
ModelsOption = Annotated[
    list[Path] | None, typer.Option("--model", metavar="MODEL", help="A model from `factwell learn`. Repeatable.")
]

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Users' text, without the characters that a terminal would obey."""
    return _CONTROLS.sub(" ", text)


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def short_path(document: str) -> str:
    """An id or message that starts with a path under the current folder, from there."""
    return document.removeprefix(str(Path.cwd() / "_")[:-1])


def count_of(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def console(stderr: bool = False) -> "Console":
    from rich.console import Console

    stream = sys.stderr if stderr else sys.stdout
    # Piped output keeps each line whole, for grep.
    return Console(file=stream, markup=False, emoji=False, highlight=False, width=None if stream.isatty() else 10_000)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def warn_if_incomplete(base: KnowledgeBase) -> None:
    if not base.is_complete():
        say("A build is running or was stopped, so some facts may be missing. Run it again to finish it.")


def print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=2))


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on a terminal; elsewhere a line for each tenth of a long step."""
    if not sys.stderr.isatty():
        yield _progress_lines()
        return
    from rich import progress

    columns = (
        "{task.description}",
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
    )
    with progress.Progress(*columns, console=console(stderr=True), transient=True) as bar:
        tasks: dict[str, progress.TaskID] = {}

        def update(step: str, done: int, total: int | None) -> None:
            if step not in tasks:
                while tasks:
                    bar.remove_task(tasks.popitem()[1])
                tasks[step] = bar.add_task(step, total=total)
            bar.update(tasks[step], completed=done)

        yield update


def _progress_lines() -> Progress:
    shown: set[tuple[str, int]] = set()

    def update(step: str, done: int, total: int | None) -> None:
        if total and total >= 100 and (step, 10 * done // total) not in shown:
            shown.add((step, 10 * done // total))
            say(f"{step}: {done:,} of {total:,}")

    return update
