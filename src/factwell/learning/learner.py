"""From documents and known facts to a model and a report."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from factwell.building.intake import check_inputs
from factwell.building.report import Progress, no_progress
from factwell.building.workers import Workers
from factwell.documents import Options, find_files, load
from factwell.errors import FactwellError, InputError
from factwell.interchange.known_facts import KnownFacts
from factwell.interchange.statements import local_name
from factwell.learning.alignment import Aligner, keys_of, name_key
from factwell.learning.bags import collect
from factwell.learning.corpus import Corpus, shipped_reader, sketch_all
from factwell.learning.fitting import fit_model
from factwell.learning.report import FEWEST_FACTS, Report, warning
from factwell.reading import syntax_model
from factwell.reading.learnt import METHODS, Method, Model
from factwell.records import Document, Problem
from factwell.schema import Schema

Input = str | Path | Document


@dataclass(frozen=True, slots=True)
class Learnt:
    model: Model
    report: Report
    problems: tuple[Problem, ...] = ()
    """Files and lines that gave no document."""


def learn(
    inputs: Input | Iterable[Input],
    facts: str | Path | Sequence[str | Path],
    schema: Schema | str | Path | None = None,
    *,
    method: Method = "reader",
    workers: int | None = None,
    options: Options | None = None,
    progress: Progress = no_progress,
) -> Learnt:
    """Learn a schema's relations (by default, the built-in ones) from files, folders or documents."""
    if method not in METHODS:
        raise FactwellError(f"there is no method {method!r}; choose from {', '.join(METHODS)}")
    chosen = Schema.load(schema) if isinstance(schema, str | Path) else schema or Schema.builtin()
    paths = [facts] if isinstance(facts, str | Path) else list(facts)
    given = [inputs] if isinstance(inputs, Input) else inputs
    if isinstance(given, Sequence):
        check_inputs(given)
    problems: list[Problem] = []
    progress("Reading known facts", 0, None)
    with KnownFacts(paths, chosen) as known, Corpus() as corpus:
        if not known.counts:
            cause = f"no fact is of a relation in {'the' if schema else 'the built-in'} schema{_unmapped(known)}"
            raise InputError(", ".join(map(str, paths)), cause + ("" if schema else "; define yours in a schema file"))
        if schema is None:
            chosen = Schema(relation for relation in chosen if known.counts[relation.name])
        syntax_model.locate()  # offline, fail before the reading rather than after it
        with Workers(workers) as pool:
            documents = _documents(given, options or Options(), problems)
            for sketch in sketch_all(documents, chosen, method == "reader", pool):
                corpus.add(sketch)
                progress("Reading", len(corpus), None)
        if not len(corpus):
            raise FactwellError("\n  ".join(["there are no documents to learn from", *map(str, problems[:10])]))
        learnt = learn_from(corpus, known, chosen, method, progress=progress)
    return replace(learnt, problems=tuple(problems))


def learn_from(
    corpus: Corpus,
    known: KnownFacts,
    schema: Schema,
    method: Method,
    *,
    known_subjects: bool = False,
    progress: Progress = no_progress,
) -> Learnt:
    """Learn from documents that are already read."""
    progress("Aligning facts with sentences", 0, None)
    names = {key for sketch in corpus for referent in sketch.context.reading.referents for key in keys_of(referent)}
    aligner = Aligner(known.about(lambda name: name_key(name) in names), schema)
    examples = collect(corpus, aligner, method, known_subjects)
    progress("Learning", 0, None)
    model, relations = fit_model(examples, schema, method, known.counts) if examples else (None, [])
    passed_over = list(_passed_over(known, aligner))
    if examples is None or model is None:
        raise FactwellError(
            f"only {len(examples.aligned) if examples else 0} of {known.counts.total():,} known facts found a sentence,"
            f" and a relation needs at least {FEWEST_FACTS}. Give documents that name both ends of the facts, and check"
            " that subjects and objects are in the schema's order and of its types."
            + "".join(f"\n  {cause}" for cause in passed_over)
        )
    warnings = [*filter(None, map(warning, relations)), *passed_over]
    negatives = int((~examples.bags.positive).sum())
    report = Report(method, len(corpus), negatives, tuple(relations), tuple(warnings))
    reader = shipped_reader().network.digest if method == "reader" else None
    return Learnt(replace(model, reader=reader, report=asdict(report)), report)


def _documents(inputs: Iterable[Input], options: Options, problems: list[Problem]) -> Iterator[Document]:
    for given in inputs:
        for source in [given] if isinstance(given, Document) else find_files([given]):
            for item in load(source, options) if isinstance(source, Path) else [source]:
                if isinstance(item, Problem):
                    problems.append(item)
                else:
                    yield item


def _passed_over(known: KnownFacts, aligner: Aligner) -> Iterator[str]:
    if known.unmapped:
        yield f"statements of no relation in the schema: {known.unmapped.total():,}{_unmapped(known)}"
    if aligner.unreadable:
        first = aligner.unreadable[0]
        yield (
            f"known facts whose value is ambiguous or of the wrong type: {len(aligner.unreadable):,}, such as"
            f" {first.object.names[0][:60]!r} for {first.relation}; write dates as 1968-03-02, and numbers in digits"
        )
    if aligner.nameless:
        yield (
            f"known facts whose object has no English name in the files: {len(aligner.nameless):,}, such as"
            f" {aligner.nameless[0].object.id[:60]}; add a file with those entities' labels"
        )


def _unmapped(known: KnownFacts) -> str:
    names = (name for name, _ in known.unmapped.most_common(5))
    commonest = [repr(((local_name(name) if "://" in name else None) or name)[:60]) for name in names]
    return f" (found {', '.join(commonest)}{', …' if len(known.unmapped) > 5 else ''})" if commonest else ""
