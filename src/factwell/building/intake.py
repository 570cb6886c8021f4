"""The first step of a build: bring the stored documents in line with the inputs."""

import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from pathlib import Path

from factwell.building.parsing import parse_files
from factwell.building.report import BuildReport, Progress
from factwell.building.workers import Workers
from factwell.documents import Options, document_id, find_files
from factwell.documents.loading import admit, guesses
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
        self._own_file = document_id(store.database.path)
        self._is_gone = cache(_is_gone)

    def run(self, inputs: Sequence[Input], prune: bool) -> BuildReport:
        paths = [Path(each) for each in inputs if not isinstance(each, Document)]
        digests = dict(self._changed_files(paths))
        for done, (path, items) in enumerate(parse_files(list(digests), self._options, self._workers)):
            self._progress("Opening files", done, len(digests))
            self._take_file(path, digests[path], items)
        self._take_documents(each for each in inputs if isinstance(each, Document))
        self._flush()
        self._settle(paths, prune)
        return self._report

    def _changed_files(self, paths: Sequence[Path]) -> Iterator[tuple[Path, str]]:
        salt = f"{version('factwell')} {replace(self._options, encoding=None)}".encode()
        for found in find_files(paths):
            if isinstance(found, Problem):
                self._report.problems.append(found)
                continue
            origin = document_id(found)
            if self._is_own(found):
                continue
            try:
                with found.open("rb") as file:
                    digest = hashlib.file_digest(file, lambda: hashlib.sha256(salt)).hexdigest()
            except OSError as error:
                self._report.problems.append(Problem(origin, f"can't be opened: {error.strerror}"))
                continue
            # A file keeps the encoding that it was given, so that one folder may hold several.
            stored, _, encoding = (self._store.documents.file_digest(origin) or "").partition(" ")
            if digest == stored and self._options.encoding in (None, encoding):
                self._report.unchanged += len(self._store.documents.ids_from(origin))
            else:
                yield found, f"{digest} {self._options.encoding or ''}"

    def _is_own(self, path: Path) -> bool:
        return re.sub(r"(?:-wal|-shm|\.lock)\Z", "", document_id(path)) == self._own_file

    def _take_documents(self, given: Iterable[Document]) -> None:
        taken: dict[str, Document] = {}
        for item in (item for document in given for item in admit(document, self._options)):
            if isinstance(item, Problem):
                self._report.problems.append(item)
            elif (first := taken.setdefault(item.id, item)) is item:
                self._take(item)
            elif first != item:
                self._report.problems.append(Problem(item.id, "two of the given documents have this id"))

    def _take_file(self, path: Path, digest: str, items: Iterable[Document | Problem]) -> None:
        origin = document_id(path)
        unseen = set(self._store.documents.ids_from(origin))
        troubles = len(self._report.problems), len(self._contested)
        gave_text = False
        for item in items:
            if isinstance(item, Problem):
                self._report.problems.append(item)
            else:
                unseen.discard(item.id)
                self._take(item)
                gave_text = True
        if gave_text and not self._options.encoding and (words := guesses(path)):
            self._report.guessed[origin] = words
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
        former = list(self._former_ids(added))
        if former:
            self._store.documents.delete(former)
        self._report.moved += len(former)
        self._report.added += len(added) - len(former)

    def _former_ids(self, added: Iterable[Document]) -> Iterator[str]:
        """The ids that documents had from their paths, before their files were moved."""
        vacated: dict[str, defaultdict[str, list[str]]] = {}
        for document in added:
            if not document.origin or not document.id.startswith(document.origin):
                continue
            if (fingerprint := document.fingerprint) not in vacated:
                vacated[fingerprint] = defaultdict(list)
                for copy in self._store.documents.copies(fingerprint):
                    if copy.id.startswith(copy.origin) and self._is_gone(copy.origin):
                        vacated[fingerprint][copy.id.removeprefix(copy.origin)].append(copy.id)
            if ids := vacated[fingerprint][document.id.removeprefix(document.origin)]:
                yield ids.pop()

    def _settle(self, paths: Sequence[Path], prune: bool) -> None:
        """Deal with documents that no input gave, and with ids that two files claim."""
        report, documents = self._report, self._store.documents
        released, missing = self._unseen, set(report.missing)
        # A folder with nothing to read may be a drive that isn't mounted.
        folders = {
            Path(document_id(path)): any(isinstance(f, Path) and not self._is_own(f) for f in find_files(path))
            for path in paths
            if path.is_dir()
        }
        for origin in documents.origins():
            holders = [has_files for folder, has_files in folders.items() if Path(origin).is_relative_to(folder)]
            if holders and self._is_gone(origin):
                (released if prune and all(holders) else missing).update(documents.ids_from(origin))
        moved: dict[str, Document] = {}
        for document in self._contested:
            holder = moved.get(document.id) or documents.heading(document.id)
            is_copy = holder is not None and holder.fingerprint == document.fingerprint
            if holder is None or document.id in released or (is_copy and self._is_gone(holder.origin)):
                moved[document.id] = document
                released.discard(document.id)
            elif is_copy:
                report.unchanged += 1
            else:
                cause = (
                    f"the id {document.id!r} belongs to a different document, from {holder.origin or 'Python'}; "
                    "give this one another id, or remove that one first"
                )
                report.problems.append(Problem(document.origin or document.id, cause))
        arrivals = list(moved.values())
        for start in range(0, len(arrivals), _BATCH_DOCUMENTS):
            documents.put(arrivals[start : start + _BATCH_DOCUMENTS])
        report.moved += len(moved)
        report.missing, report.dropped = sorted(missing - moved.keys()), sorted(released)
        if released:
            documents.delete(report.dropped)


def _is_gone(origin: str) -> bool:
    # An origin spells undecodable bytes of a file's name as escapes, and then can't be looked for.
    if not origin or re.search(r"\\x[89a-f][\da-f]", origin):
        return False
    try:
        Path(origin).stat()
    except (FileNotFoundError, NotADirectoryError):
        return True
    except OSError:
        return False
    return False
