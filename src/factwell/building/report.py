"""What a build tells its caller, while it runs and when it ends."""

from collections.abc import Callable
from dataclasses import dataclass, field

from factwell.records import Problem

Progress = Callable[[str, int, int | None], None]
"""Called with a step's name, how much of it is done, and its total where that is known."""


def no_progress(step: str, done: int, total: int | None) -> None:
    pass


@dataclass(slots=True)
class BuildReport:
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    moved: int = 0
    read: int = 0
    """Distinct texts that went through the reader."""
    dropped: list[str] = field(default_factory=list)
    """Ids of documents that their file no longer holds, or that were pruned."""
    missing: list[str] = field(default_factory=list)
    """Ids of documents that are kept, though their file is gone or no longer gives them."""
    problems: list[Problem] = field(default_factory=list)
    guessed: dict[str, list[str]] = field(default_factory=dict)
    """Files that aren't Unicode and were read as Windows-1252, each with a few of the words that this affects."""

    @property
    def documents(self) -> int:
        """How many the inputs gave."""
        return self.added + self.changed + self.unchanged + self.moved
