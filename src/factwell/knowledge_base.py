"""The one object that programs need: build a knowledge base, and question it."""

import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Self

from factwell import answers, connections
from factwell.answers import Answer, Card
from factwell.building import ledger, reviewing
from factwell.building.report import BuildReport, Progress, no_progress
from factwell.connections import Chain
from factwell.errors import ModelError, NotFoundError
from factwell.facts import ACCEPTED, PROFESSION, Entity, Fact, Status
from factwell.interchange.exports import format_of, write_facts
from factwell.judgements import Judgement
from factwell.output import writing
from factwell.records import Document
from factwell.schema import Schema
from factwell.store import FORMAT, Selection, Store
from factwell.store.documents import Heading

if TYPE_CHECKING:
    from factwell.building.cluster import Cluster
    from factwell.documents import Options
    from factwell.validation import OutsideClaim, Validator
    from factwell.validation.outside.claims import Claims
    from factwell.validation.outside.teaching import Lesson
    from factwell.validation.outside.verdicts import Verdict

PathLike = str | os.PathLike[str]
DEFAULT_PATH = "factwell.db"


@dataclass(frozen=True, slots=True)
class Summary:
    path: str
    format: int
    documents: int
    entities: dict[str, int]
    """By type."""
    facts: dict[str, int]
    """Accepted ones, by relation."""
    conflicts: int
    doubtful: int
    models: dict[str, tuple[str, ...]]
    """The relations of each learnt model."""
    complete: bool


class KnowledgeBase:
    """A knowledge base in one file, which the first build creates. Threads may share one of these.

    Models and file formats are imported when a method needs them, so that questions are answered at once.
    """

    def __init__(self, path: PathLike = DEFAULT_PATH) -> None:
        self.path = Path(path)
        self.store = Store(self.path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"KnowledgeBase({str(self.path)!r})"

    def close(self) -> None:
        self.store.database.close()

    def build(
        self,
        inputs: PathLike | Document | Iterable[PathLike | Document] = (),
        *,
        models: PathLike | Iterable[PathLike] = (),
        workers: int | None = None,
        cluster: str | None = None,
        prune: bool = False,
        features: str | None = None,
        options: "Options | None" = None,
        progress: Progress = no_progress,
    ) -> BuildReport:
        """Add or update files, folders and documents. With no inputs, finish whatever is left to read.

        `prune` drops the documents of files that are gone from the given folders. `cluster` is the address
        of a Dask scheduler, whose workers then do the reading. `features` names one of the validator's four models,
        for this build and later ones.
        """
        from factwell.building.intake import Intake, check_inputs
        from factwell.building.reading import read_documents
        from factwell.building.workers import Workers
        from factwell.documents import Options
        from factwell.validation import Validator

        given = [inputs] if isinstance(inputs, str | os.PathLike | Document) else list(inputs)
        check_inputs(given)
        features = features and Validator.shipped().using(features).features
        learnt = [_open_model(Path(m)) for m in ([models] if isinstance(models, str | os.PathLike) else models)]
        with Workers(workers) as local, _connect(cluster) if cluster else nullcontext(local) as readers:
            self.store.create()
            if features:
                self.store.settings.choose_features(features)
            for name, schema, data in learnt:
                self.store.models.put(name, schema, data)
            with self.store.settings.taking() if given else nullcontext():
                report = Intake(self.store, options or Options(), local, progress).run(given, prune)
            read_documents(self.store, readers, progress, report)
        self._derive(progress)
        if report.dropped:
            self.store.database.scrub()
        return report

    def remove(self, *documents: PathLike) -> list[str]:
        """Remove documents, by id or by the path of their file, and all that rested on them. Give their ids."""
        stored, ids = self.store.documents, []
        for name in map(_path_text, documents):
            found = self._documents_meant(name)
            if not found:
                raise NotFoundError(
                    f"There is no document {name!r}, so nothing was removed. `factwell documents` lists them."
                )
            ids += found
        self.store.database.check_scrubbable()
        stored.delete(ids)
        self._derive()
        self.store.database.scrub()
        return list(dict.fromkeys(ids))

    def remove_model(self, name: str) -> None:
        """Forget a learnt model, and read the stored documents without it."""
        if name not in self.status().models:
            raise NotFoundError(f"There is no model {name!r} here. `factwell status` lists them.")
        self.store.models.delete(name)
        self.build()

    def validate(self, claims: "Claims", *, validator: "Validator | None" = None, add: bool = False) -> list["Verdict"]:
        """Check others' triples, or files of them, against the documents. `add` keeps the accepted ones as facts."""
        from factwell.building.checking import check

        self._derive()
        verdicts = check(self.store, claims, validator)
        if add:
            self.store.adopted.put(each for verdict in verdicts for each in verdict.adoptable)
            self._derive()
        return verdicts

    def teach(self, assessed: "Claims", *, validator: "Validator | None" = None) -> "Lesson":
        """Fit the validator to claims about these documents that a person has marked `correct` or not."""
        from factwell.building.checking import learn_from

        self._derive()
        return learn_from(self.store, assessed, validator)

    def accept(self, fact: str | Fact) -> Judgement:
        """Vouch for a fact, by itself or by its id. Like every judgement, this holds through all later builds."""
        return self.judgement(reviewing.judge_fact(self.store, _id(fact), "accept"))

    def reject(self, fact: str | Fact) -> Judgement:
        return self.judgement(reviewing.judge_fact(self.store, _id(fact), "reject"))

    def merge(self, first: str | Entity, second: str | Entity) -> Judgement:
        """Make two entities one."""
        return self._applied(reviewing.judge_pair(self.store, _id(first), _id(second), "merge"))

    def keep_apart(self, first: str | Entity, second: str | Entity) -> Judgement:
        """See that no later build joins two entities."""
        return self._applied(reviewing.judge_pair(self.store, _id(first), _id(second), "separate"))

    def split(self, entity: str | Entity, *documents: PathLike) -> Judgement:
        """Make another entity of the one that these documents name. They are given by id or by path."""
        ids = [each for name in map(_path_text, documents) for each in self._documents_meant(name) or [name]]
        return self._applied(reviewing.split(self.store, _id(entity), ids))

    def undo(self, judgement: int | Judgement) -> None:
        if reviewing.undo(self.store, judgement if isinstance(judgement, int) else judgement.id):
            self._derive()

    def judgement(self, judgement_id: int) -> Judgement:
        return ledger.describe(self.store, judgement_id)

    def judgements(self) -> list[Judgement]:
        """The newest first, with those that no longer apply."""
        with self.store.database.snapshot():
            return list(map(self.judgement, self.store.judgements.ids()))

    def assessments(self) -> list["OutsideClaim"]:
        """The verdicts on facts, in the form that `teach` takes."""
        with self.store.database.snapshot():
            return list(ledger.assessments(self.store))

    @property
    def schema(self) -> Schema:
        return self.store.models.schema()

    def find(self, name: str) -> list[Entity]:
        """The entities that a name, alias or id may mean, the best known first. Case and accents don't matter."""
        return answers.find(self.store, name)

    def suggest(self, name: str, limit: int = 5) -> list[Entity]:
        """Entities whose names are spelled nearly so."""
        return answers.suggest(self.store, name, limit)

    def cards(self, name: str | Entity, most: int | None = None) -> list[Card]:
        """All that is known of each entity that a name may mean. `most` bounds each relation that points at it."""
        with self.store.database.snapshot():
            schema = self.schema
            return [answers.card(self.store, schema, entity, most) for entity in self._meant(name)]

    def ask(self, name: str | Entity, relation: str, *further: str) -> list[Answer]:
        """Follow relations from each entity that a name may mean: `ask("Ada Vole", "spouse", "title")`."""
        with self.store.database.snapshot():
            return answers.follow(self.store, self.schema, self._meant(name), (relation, *further))

    def connect(self, first: str | Entity, second: str | Entity, *, limit: int = 3, steps: int = 4) -> list[Chain]:
        """The best chains of accepted facts between two entities: short, certain, and clear of hubs."""
        with self.store.database.snapshot():
            return connections.connect(self.store, self._meant(first), self._meant(second), limit, steps)

    def entity(self, entity_id: str) -> Entity:
        """By its id, or one that it took over in a merge."""
        if entity := self.store.entities.get(entity_id):
            return entity
        raise NotFoundError(f"There is no entity {entity_id!r}.")

    def entities(self) -> Iterator[Entity]:
        return iter(self.store.entities)

    def fact(self, fact_id: str) -> Fact:
        for fact in self.store.facts.select(Selection(id=fact_id, statuses=None)):
            return fact
        raise NotFoundError(f"There is no fact {fact_id!r}.")

    def facts(
        self,
        *relations: str,
        statuses: Collection[Status] | None = ACCEPTED,
        least_confidence: float | None = None,
        derived: bool = False,
    ) -> Iterator[Fact]:
        """Those of the given relations, or of all. `derived` adds the professions that titles imply."""
        schema = self.schema
        names = [name if name == PROFESSION else schema[name].name for name in relations]
        names = names or [*schema.names, *([PROFESSION] if derived else [])]
        return self.store.facts.select(Selection(relations=names, statuses=statuses, least_confidence=least_confidence))

    def export(self, to: PathLike | BinaryIO, format: str | None = None, facts: Iterable[Fact] | None = None) -> None:
        """Write the accepted facts, or the given ones, to a binary stream or a file, whose name implies the format."""
        format = format or format_of(os.fspath(to) if isinstance(to, str | os.PathLike) else "")
        with (
            self.store.database.snapshot(),
            writing(to) if isinstance(to, str | os.PathLike) else nullcontext(to) as stream,
        ):
            write_facts(self.facts() if facts is None else facts, self.schema, format, stream)

    def document(self, document_id: str) -> Document:
        """With the text that evidence's offsets refer to."""
        if document := self.store.documents.get(document_id):
            return document
        raise NotFoundError(f"There is no document {document_id!r}.")

    def documents(self) -> list[Heading]:
        return self.store.documents.headings()

    def is_complete(self) -> bool:
        """False while a build runs, and after one was stopped."""
        return self.store.is_derived() and not self.store.has_unread() and not self.store.settings.is_taking()

    def status(self) -> Summary:
        store = self.store

        def count(status: Status) -> dict[str, int]:
            return store.facts.count(Selection(relations=self.schema.names, statuses=[status]))

        with store.database.snapshot():
            return Summary(
                path=str(self.path),
                format=FORMAT,
                documents=store.count_documents(),
                entities=store.count_entities(),
                facts=count("accepted"),
                conflicts=sum(count("conflict").values()),
                doubtful=sum(count("doubtful").values()),
                models={name: schema.names for name, schema in store.models.schemas()},
                complete=self.is_complete(),
            )

    def _meant(self, name: str | Entity) -> list[Entity]:
        return [name] if isinstance(name, Entity) else answers.require(self.store, name)

    def _documents_meant(self, name: str) -> list[str]:
        """By id, or by the path of their file."""
        from factwell.documents import document_id

        stored = self.store.documents
        path = document_id(name)
        if heading := stored.heading(name):
            return [heading.id]
        return stored.ids_from(path) or ([path] if stored.heading(path) else [])

    def _applied(self, judgement_id: int) -> Judgement:
        self._derive()
        return self.judgement(judgement_id)

    def _derive(self, progress: Progress = no_progress) -> None:
        if not self.store.is_derived():
            from factwell.building.derivation import derive

            derive(self.store, progress)


def _path_text(path: PathLike) -> str:
    return os.fspath(path)


def _id(thing: str | Entity | Fact) -> str:
    return thing.strip() if isinstance(thing, str) else thing.id


def _connect(address: str) -> "Cluster":
    from factwell.building.cluster import Cluster

    return Cluster(address)


def _open_model(path: Path) -> tuple[str, Schema, bytes]:
    from factwell.reading.sources import load_source

    data = path.read_bytes()
    try:
        return path.name, load_source(data).schema, data
    except ModelError as error:
        raise ModelError(f"{path}: {error}") from error
