"""Errors that a user can act on. Each message gives the cause and, where there is one, the cure."""

from pathlib import Path


class FactwellError(Exception):
    """The base of every error that factwell raises on purpose."""


class InputError(FactwellError):
    """A file that the user gave can't be used as it is."""

    def __init__(self, path: str | Path, cause: str, line: int | None = None) -> None:
        super().__init__(path, cause, line)
        self.path, self.cause, self.line = str(path), cause, line

    def __str__(self) -> str:
        where = self.path if self.line is None else f"{self.path}, line {self.line}"
        return f"{where}: {self.cause}"


class SchemaError(FactwellError):
    """A schema has faults, or a relation isn't in it."""


class ModelError(FactwellError):
    """A model is missing, damaged or from a newer factwell."""


class StoreError(FactwellError):
    """A knowledge base can't be opened or written."""


class NotFoundError(FactwellError):
    """No entity, fact or document goes by the given name or id."""
