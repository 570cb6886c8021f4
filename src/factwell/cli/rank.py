"""The `rank` commands: relevance from 0 to 7 for any type-like relation, from the user's own graphs and texts."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from factwell.cli.common import JsonOption, count_of, one_line, print_json, say, warn_if_incomplete
from factwell.errors import FactwellError
from factwell.knowledge_base import KnowledgeBase

if TYPE_CHECKING:
    from factwell.ranking.rankers import RankingEvidence, Score, Search

app = typer.Typer(no_args_is_help=True, help="Score how relevant a profession, nationality or other type is, 0 to 7.")

_REASONS_SHOWN = 5

Method = StrEnum("Method", ["blend", "relsifter"])
Features = StrEnum("Features", ["graph", "text", "joined", "stacked"])
Learner = StrEnum("Learner", ["ordinal", "forest", "adaboost"])
Order = StrEnum("Order", ["combined", "popularity", "focus"])


def _evidence_option(name: str, description: str, metavar: str = "FILE") -> typer.models.OptionInfo:
    return typer.Option(name, metavar=metavar, help=description, rich_help_panel="Evidence")


def _relsifter_option(name: str, description: str) -> typer.models.OptionInfo:
    return typer.Option(name, help=description, rich_help_panel="With --method relsifter")


Labels = Annotated[Path, typer.Argument(help="A table of subject, object and score (0 to 7); the header is optional.")]
RelationOption = Annotated[str, typer.Option(metavar="NAME", help="The type-like relation, such as profession.")]
Graphs = Annotated[
    list[Path] | None, _evidence_option("--graph", "Triples: TSV, CSV, N-Triples, Turtle or Wikidata JSON. Repeatable.")
]
Abstracts = Annotated[
    list[Path] | None, _evidence_option("--abstracts", "A text about each name: JSON Lines of id and text. Repeatable.")
]
Texts = Annotated[
    list[Path] | None,
    _evidence_option("--texts", "Texts that name the subjects: JSON Lines or plain text. Repeatable."),
]
Kb = Annotated[Path | None, _evidence_option("--kb", "A factwell knowledge base.")]
Predicates = Annotated[
    list[str] | None, _evidence_option("--predicate", "A graph's own name for the relation. Repeatable.", "NAME")
]
MethodOption = Annotated[Method, typer.Option(help="`relsifter` is the method of Shiralkar et al. (2017).")]
FeaturesOption = Annotated[Features | None, _relsifter_option("--features", "The graph's by default.")]
Learners = Annotated[list[Learner] | None, _relsifter_option("--learner", "Try only this learner. Repeatable.")]
Ks = Annotated[list[int] | None, _relsifter_option("-k", "Features kept for each object. Repeatable.")]
Clamp = Annotated[bool, typer.Option("--clamp", help="Cut scores to 2–5, which flatters the contest's accuracy.")]


@app.command()
def train(
    labels: Labels,
    relation: RelationOption,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="MODEL", help="Where to save the model.")],
    graph: Graphs = None,
    abstracts: Abstracts = None,
    texts: Texts = None,
    kb: Kb = None,
    predicate: Predicates = None,
    method: MethodOption = Method["blend"],
    features: FeaturesOption = None,
    learner: Learners = None,
    k: Ks = None,
) -> None:
    """Learn to score pairs from labelled ones."""
    from factwell.ranking import rankers

    inputs = [labels, *(graph or ()), *(abstracts or ()), *(texts or ())]
    if output.resolve() in [path.resolve() for path in inputs]:
        raise FactwellError(f"{output} is one of the inputs; name another file for the model.")
    search, pairs = _search(method, features, learner, k), rankers.read_labels(labels, relation)
    with _evidence(relation, graph, abstracts, texts, kb, predicate) as evidence:
        ranker = rankers.train(pairs, evidence, search)
    ranker.save(output)
    say(f"{ranker.summary}\nSaved {output}.")


@app.command()
def score(
    pairs: Annotated[Path, typer.Argument(help="A table of subject and object; the header is optional.")],
    model: Annotated[Path, typer.Option("--model", metavar="MODEL", help="A model from `factwell rank train`.")],
    graph: Graphs = None,
    abstracts: Abstracts = None,
    texts: Texts = None,
    kb: Kb = None,
    predicate: Predicates = None,
    clamp: Clamp = False,
    why: Annotated[bool, typer.Option("--why", help="Add a column with the main reasons.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON Lines, with evidence and reasons.")] = False,
) -> None:
    """Print subject, object and score, tab-separated, in the order of the input."""
    from factwell.ranking import rankers

    ranker = rankers.Ranker.load(model)
    rows = rankers.read_pairs(pairs, ranker.relation)
    with _evidence(ranker.relation, graph, abstracts, texts, kb, [*ranker.predicates, *(predicate or ())]) as evidence:
        scoring = ranker.score(rows, evidence, clamp=clamp, why=why or as_json)
    for row in scoring.scores:
        if as_json:
            print(json.dumps(asdict(row) | {"reasons": dict(row.reasons)}, ensure_ascii=False))
        else:
            print(row.subject, row.object, row.score, *([_reasons(row)] if why else []), sep="\t")
    say("\n".join([str(scoring.coverage), *scoring.notes]))
    if unknown := scoring.unknown:
        names = "; ".join(unknown[:3]) + ("; …" if unknown[3:] else "")
        say(f"No evidence about {count_of(len(unknown), 'subject')} ({names}): scores are guesses. --why marks them.")


@app.command()
def evaluate(
    labels: Labels,
    relation: Annotated[str | None, typer.Option(metavar="NAME", help="Cross-validate for this relation.")] = None,
    model: Annotated[Path | None, typer.Option("--model", metavar="MODEL", help="Or measure a trained model.")] = None,
    graph: Graphs = None,
    abstracts: Abstracts = None,
    texts: Texts = None,
    kb: Kb = None,
    predicate: Predicates = None,
    method: MethodOption = Method["blend"],
    features: FeaturesOption = None,
    learner: Learners = None,
    k: Ks = None,
    plot: Annotated[Path | None, _relsifter_option("--plot", "Draw accuracy against k: PNG, SVG or PDF.")] = None,
    clamp: Clamp = False,
    as_json: JsonOption = False,
) -> None:
    """Measure accuracy, average score difference and tau, beside always answering 5."""
    from factwell.ranking import evaluation, rankers

    search = _search(method, features, learner, k)
    ranker = rankers.Ranker.load(model) if model else None
    if ranker and (search or relation not in (None, ranker.relation)):
        raise FactwellError(
            f"The model is for {ranker.relation} and has its method: leave out --relation and --method."
        )
    if not (relation := ranker.relation if ranker else relation):
        raise FactwellError("Give --relation to cross-validate, or --model to measure a trained model.")
    if plot and evaluation.plot_format(plot) and not search:
        raise FactwellError("--plot draws RelSifter's search: add --method relsifter.")
    pairs = rankers.read_labels(labels, relation)
    predicates = [*(ranker.predicates if ranker else ()), *(predicate or ())]
    with _evidence(relation, graph, abstracts, texts, kb, predicates) as evidence:
        result = (
            evaluation.evaluate(ranker, pairs, evidence)
            if ranker
            else evaluation.cross_validate(pairs, evidence, search)
        )
    chosen = f" Best of the grid: {result.chosen}." if result.chosen else ""
    say("\n".join([f"{result.coverage}{chosen}", *result.notes]))
    measures = result.measures(clamp)
    if as_json:
        print_json(asdict(measures.pop("all")) | {name.replace(" ", "_"): asdict(m) for name, m in measures.items()})
    else:
        print(f"{'':18}{'accuracy':>9}{'ASD':>7}{'tau':>7}{'rows':>9}")
        for name, found in measures.items():
            print(f"{name:18}{found.accuracy:>9.3f}{found.asd:>7.2f}{found.tau:>7.3f}{found.rows:>9,}")
    if plot:
        evaluation.plot_accuracy({relation: result}, plot)


@app.command()
def activities(
    objects: Annotated[list[str], typer.Argument(metavar="OBJECT...", help="Such as Pianist.")],
    relation: Annotated[
        str | None, typer.Option(metavar="NAME", help="By default nationality for countries, else profession.")
    ] = None,
    graph: Graphs = None,
    kb: Kb = None,
    predicate: Predicates = None,
    k: Annotated[int, typer.Option("-k", min=1, help="How many to show.")] = 5,
    by: Annotated[Order, typer.Option(help="The measure of pertinence to sort by.")] = Order["combined"],
    as_json: JsonOption = False,
) -> None:
    """Show the predicates that best mark the people who have an object."""
    from factwell.schema.places import country_of

    if not graph and not kb:
        raise FactwellError("Give --graph or --kb.")
    relation = relation or ("nationality" if all(map(country_of, objects)) else "profession")
    with _evidence(relation, graph, None, None, kb, predicate) as evidence:
        found = {name: evidence.activities(name, k, by.value) for name in objects}
    if as_json:
        print_json({name: list(map(asdict, top)) for name, top in found.items()})
        return
    print("object", "activity", "people", "popularity", "focus", "combined", sep="\t")
    for name, top in found.items():
        for activity in top:
            values = (f"{value:.2f}" for value in (activity.popularity, activity.focus, activity.combined))
            print(one_line(name), one_line(activity.predicate), activity.people, *values, sep="\t")


def _evidence(
    relation: str,
    graphs: list[Path] | None,
    abstracts: list[Path] | None,
    texts: list[Path] | None,
    kb: Path | None,
    predicates: Sequence[str] | None,
) -> "RankingEvidence":
    from factwell.ranking.evidence import RankingEvidence

    facts = []
    if kb:
        with KnowledgeBase(kb) as base:
            warn_if_incomplete(base)
            facts = list(base.facts(derived=True))
    evidence = RankingEvidence(relation, graphs or (), abstracts or (), texts or (), facts, predicates or ())
    for note in evidence.notes:
        say(note)
    return evidence


def _search(
    method: StrEnum, features: StrEnum | None, learners: Sequence[StrEnum] | None, ks: list[int] | None
) -> "Search | None":
    from factwell.ranking.relsifter import Search

    if method != "relsifter":
        if features or learners or ks:
            raise FactwellError("--features, --learner and -k belong to RelSifter: add --method relsifter.")
        return None
    usual = Search()
    grids = {name: grid for name, grid in usual.grids.items() if not learners or name in learners}
    return Search(str(features or usual.features), ks or usual.ks, grids)


def _reasons(row: "Score") -> str:
    effects = [f"{one_line(label)} {effect:+.2f}" for label, effect in row.reasons[:_REASONS_SHOWN]]
    if not row.evidence:
        effects.insert(0, "no evidence about this subject")
    return "; ".join(effects) or "none of the object's top activities or words"
