"""Commands that change which documents a knowledge base holds."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from factwell.building.report import BuildReport
from factwell.cli.common import (
    DEFAULT_KB,
    FeaturesOption,
    KbOption,
    ModelsOption,
    WorkersOption,
    count_of,
    progress_bar,
    say,
    short_path,
)
from factwell.knowledge_base import KnowledgeBase

_IDS_SHOWN = 20


def build(
    inputs: Annotated[list[Path] | None, typer.Argument(metavar="INPUT...", help="Files and folders.")] = None,
    kb: KbOption = DEFAULT_KB,
    model: ModelsOption = None,
    workers: WorkersOption = None,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Read on this Dask scheduler's workers.")
    ] = None,
    prune: Annotated[
        bool, typer.Option("--prune", help="Drop documents whose files are gone from these folders.")
    ] = False,
    features: FeaturesOption = None,
    day_first: Annotated[
        bool | None, typer.Option("--day-first/--month-first", help="How to read a document's date such as 01/02/2024.")
    ] = None,
    ocr: Annotated[bool, typer.Option(help="Read scans with Tesseract, if it is installed.")] = True,
    any_language: Annotated[
        bool, typer.Option("--any-language", help="Also read what doesn't look like English.")
    ] = False,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="Of files that aren't Unicode; windows-1252 by default.")
    ] = None,
) -> None:
    """Read documents into a knowledge base, or bring it up to date."""
    from factwell.documents import Options

    if not inputs and not kb.exists():
        raise typer.BadParameter("name the files or folders to read")
    options = Options(day_first=day_first, ocr=ocr, check_language=not any_language, encoding=encoding)
    with KnowledgeBase(kb) as base:
        with _resumable(), progress_bar() as progress:
            report = base.build(
                inputs or (),
                models=model or (),
                workers=workers,
                cluster=cluster,
                prune=prune,
                features=features,
                options=options,
                progress=progress,
            )
        _summarise(report, base)
    if inputs and not report.documents and not report.dropped:
        say("No document could be taken from these inputs.")
        raise typer.Exit(1)


def remove(
    documents: Annotated[
        list[str] | None, typer.Argument(metavar="DOCUMENT_ID...", help="Ids, or paths of files.")
    ] = None,
    kb: KbOption = DEFAULT_KB,
    model: Annotated[list[str] | None, typer.Option(metavar="NAME", help="A learnt model to forget.")] = None,
) -> None:
    """Remove documents, and every fact that rested on them alone."""
    if not documents and not model:
        raise typer.BadParameter("name the documents to remove")
    with KnowledgeBase(kb) as base:
        if documents:
            before = base.documents()
            removed = set(base.remove(*documents))
            say(f"Removed {count_of(len(removed), 'document')}.")
            texts = {each.fingerprint for each in before if each.id in removed}
            copies = [each.id for each in before if each.fingerprint in texts and each.id not in removed]
            _list_ids(copies, "kept with the same text:")
        for name in model or ():
            base.remove_model(name)
            say(f"Removed the model {name}.")


@contextmanager
def _resumable() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        say("Stopped. What was read is kept, and the same command finishes the build.")
        raise


def _summarise(report: BuildReport, base: KnowledgeBase) -> None:
    if report.problems:
        say(f"{count_of(len(report.problems), 'problem')}:")
        for problem in report.problems:
            say(f"  {short_path(str(problem))}")
    _list_ids(
        [f"{origin}: {', '.join(words)}" for origin, words in report.guessed.items()],
        "read as Windows-1252, for want of a stated encoding. If these words look wrong, build the file again "
        "with --encoding (mac-roman, windows-1250...):",
        "file",
    )
    _list_ids(report.dropped, "dropped, being no longer in the inputs:")
    _list_ids(report.missing, "kept, though no longer in the inputs (see --prune and `factwell remove`):")
    counts = {"added": report.added, "changed": report.changed, "moved": report.moved, "unchanged": report.unchanged}
    if report.documents:
        say("Documents: " + ", ".join(f"{count:,} {outcome}" for outcome, count in counts.items() if count) + ".")
    status = base.status()
    facts = count_of(sum(status.facts.values()), "fact")
    entities = count_of(sum(status.entities.values()), "entity", "entities")
    say(f"{base.path} holds {facts} and {entities} from {count_of(status.documents, 'document')}.")


def _list_ids(ids: Sequence[str], heading: str, noun: str = "document") -> None:
    if ids:
        say(f"{count_of(len(ids), noun)} {heading}")
        for document in ids[:_IDS_SHOWN]:
            say(f"  {short_path(document)}")
        if len(ids) > _IDS_SHOWN:
            say(f"  and {len(ids) - _IDS_SHOWN:,} more")
