"""The first step of a build: bring the stored documents in line with the inputs."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from factwell.building.parsing import parse_files
from factwell.building.report import BuildReport, Progress
from factwell.building.workers import Workers
from factwell.documents import Options, document_id, find_files
from factwell.documents.loading import storable
from factwell.errors import InputError
from factwell.records import Document, Problem
from factwell.store import Store

Input = str | os.PathLike[str] | Document

_BATCH_CHARACTERS = 2_000_000
_BATCH_DOCUMENTS = 500


def check_inputs(inputs: Sequence[Input]) -> None:
    for path in (Path(each) for each in inputs if not isinstance(each, Document)):
        if not path.exists():
            raise InputError(path, "there is no such file or folder")


class Intake:
    def __init__(self, store: Store, options: Options, workers: Workers, progress: Progress) -> None:
        self._store, self._options, self._workers, self._progress = store, options, workers, progress
        self._report = BuildReport()
        self._batch: dict[str, Document] = {}
        self._batch_characters = 0
        self._whole_files: list[tuple[str, str]] = []
        self._unseen: set[str] = set()
        self._contested: list[Document] = []

    def run(self, inputs: Sequence[Input], prune: bool) -> BuildReport:
        paths = [Path(each) for each in inputs if not isinstance(each, Document)]
        digests = dict(self._changed_files(paths))
        for done, (path, items) in enumerate(parse_files(list(digests), self._options, self._workers)):
            self._progress("Opening files", done, len(digests))
            self._take_file(path, digests[path], items)
        for document in inputs:
            if isinstance(document, Document):
                self._take(replace(document, text=storable(document.text)))
        self._flush()
        self._settle(paths, prune)
        return self._report

    def _changed_files(self, paths: Sequence[Path]) -> Iterator[tuple[Path, str]]:
        own_file = document_id(self._store.database.path)
        salt = f"{version('factwell')} {self._options}".encode()
        for found in find_files(paths):
            if isinstance(found, Problem):
                self._report.problems.append(found)
                continue
            origin = document_id(found)
            if origin.removesuffix("-wal").removesuffix("-shm").removesuffix(".lock") == own_file:
                continue
            try:
                with found.open("rb") as file:
                    digest = hashlib.file_digest(file, lambda: hashlib.sha256(salt)).hexdigest()
            except OSError as error:
                self._report.problems.append(Problem(origin, f"can't be opened: {error.strerror}"))
                continue
            if digest == self._store.documents.file_digest(origin):
                self._report.unchanged += len(self._store.documents.ids_from(origin))
            else:
                yield found, digest

    def _take_file(self, path: Path, digest: str, items: Iterable[Document | Problem]) -> None:
        origin = document_id(path)
        unseen = set(self._store.documents.ids_from(origin))
        troubles = len(self._report.problems), len(self._contested)
        for item in items:
            if isinstance(item, Problem):
                self._report.problems.append(item)
            else:
                unseen.discard(item.id)
                self._take(item)
        if len(self._report.problems) > troubles[0]:
            # What seems gone may be on a line that couldn't be read.
            self._report.missing += sorted(unseen)
        elif unseen:
            self._unseen |= unseen
        elif len(self._contested) == troubles[1]:
            self._whole_files.append((origin, digest))

    def _take(self, document: Document) -> None:
        holder = self._batch.get(document.id) or self._store.documents.heading(document.id)
        if holder and holder.origin != document.origin:
            # Its holder's file may yet give it up in this build.
            self._contested.append(document)
            return
        if document.id in self._batch and holder != document:
            self._report.problems.append(Problem(document.id, "two of the given documents have this id"))
            return
        self._batch[document.id] = document
        self._batch_characters += len(document.text)
        if self._batch_characters >= _BATCH_CHARACTERS or len(self._batch) >= _BATCH_DOCUMENTS:
            self._flush()

    def _flush(self) -> None:
        documents = list(self._batch.values())
        outcomes = self._store.documents.put(documents, self._whole_files)
        self._batch, self._batch_characters, self._whole_files = {}, 0, []
        self._report.changed += outcomes.count("changed")
        self._report.unchanged += outcomes.count("unchanged")
        added = [document for document, outcome in zip(documents, outcomes, strict=True) if outcome == "added"]
        former = dict.fromkeys(filter(None, map(self._former_id, added)))
        if former:
            self._store.documents.delete(former)
        self._report.moved += len(former)
        self._report.added += len(added) - len(former)

    def _former_id(self, document: Document) -> str | None:
        """The id that a document had from its path, before its file was moved."""
        if not document.origin or not document.id.startswith(document.origin):
            return None
        place = document.id.removeprefix(document.origin)
        copies = self._store.documents.copies(document.fingerprint)
        return next((copy.id for copy in copies if copy.id == copy.origin + place and _is_gone(copy.origin)), None)

    def _settle(self, paths: Sequence[Path], prune: bool) -> None:
        """Deal with ids that two files claim, and with documents that no input gave."""
        report, documents = self._report, self._store.documents
        released = self._unseen
        for document in self._contested:
            holder = documents.heading(document.id)
            is_copy = holder is not None and holder.fingerprint == document.fingerprint
            if holder is None or document.id in released or (is_copy and _is_gone(holder.origin)):
                documents.put([document])
                released.discard(document.id)
                report.moved += 1
            elif is_copy:
                report.unchanged += 1
            else:
                cause = (
                    f"the id {document.id!r} belongs to a different document, from {holder.origin or 'Python'}; "
                    "give this one another id, or remove that one first"
                )
                report.problems.append(Problem(document.origin or document.id, cause))
        # An empty folder may be a drive that isn't mounted.
        folders = {
            Path(document_id(path)): any(path.iterdir()) for path in paths if os.access(path, os.R_OK) and path.is_dir()
        }
        for origin in documents.origins():
            holders = [has_files for folder, has_files in folders.items() if Path(origin).is_relative_to(folder)]
            if holders and _is_gone(origin):
                (released.update if prune and all(holders) else report.missing.extend)(documents.ids_from(origin))
        report.dropped = sorted(released)
        if released:
            documents.delete(report.dropped)


def _is_gone(origin: str) -> bool:
    # An origin spells undecodable bytes of a file's name as escapes, and then can't be looked for.
    if not origin or "\\x" in origin:
        return False
    try:
        Path(origin).stat()
    except (FileNotFoundError, NotADirectoryError):
        return True
    except OSError:
        return False
    return False
