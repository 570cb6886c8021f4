"""Cards and answers as a terminal shows them."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from rich.console import RenderableType
from rich.padding import Padding
from rich.text import Text

from factwell.answers import Answer, Card, Step
from factwell.cli.common import count_of, one_line, short_path
from factwell.connections import Chain
from factwell.facts import PROFESSION, TYPE_NAMES, Entity, Evidence

_STEPS_SHOWN, _ALIASES_SHOWN = 5, 6
_QUOTE_MARGIN, _LONGEST_QUOTE = 70, 240


def heading(entity: Entity) -> Text:
    details = f"{TYPE_NAMES[entity.type]}, in {count_of(entity.documents, 'document')}, id {entity.id}"
    return Text.assemble((one_line(entity.name), "bold"), (f"  {details}", "dim"))


def card_lines(card: Card, everything: bool) -> Iterator[RenderableType]:
    yield heading(card.entity)
    if aliases := card.entity.aliases[: None if everything else _ALIASES_SHOWN]:
        yield Text(one_line("also written: " + "; ".join(aliases)), "dim")
    if not card.steps:
        yield Text("The documents name it, but state no facts about it.")
    for relation, group in groupby(card.steps, attrgetter("relation")):
        steps = list(group)
        yield Text(f"\n{relation.replace('_', ' ')}", "bold cyan")
        if relation == PROFESSION:
            # Their quotes are those of the titles below.
            yield _indented(Text(", ".join(one_line(str(step.target)) for step in steps)), 2)
            continue
        for step in steps[: None if everything else _STEPS_SHOWN]:
            yield _indented(_claim(step), 2)
            yield from _quotes(step, everything)
        if not everything and (more := max(len(steps) - _STEPS_SHOWN, 0) + card.unlisted.get(relation, 0)):
            yield _indented(Text(f"and {more:,} more (--all shows them)", "dim"), 2)


def namesake_line(card: Card) -> RenderableType:
    return _indented(heading(card.entity) + Text(f"  {one_line(card.summary)}" if card.summary else ""), 2)


def answer_lines(answers: Sequence[Answer], everything: bool) -> Iterator[RenderableType]:
    for number, (entity, group) in enumerate(groupby(answers, attrgetter("entity"))):
        yield Text("\n" if number else "") + heading(entity)
        for answer in group:
            route = Text(" → ").join(
                Text(f"{step.relation.replace('_', ' ')}: ", "cyan") + _claim(step) for step in answer.steps
            )
            yield _indented(route, 2)
            for step in answer.steps:
                yield from _quotes(step, everything)


def chain_lines(chains: Sequence[Chain]) -> Iterator[RenderableType]:
    for number, chain in enumerate(chains):
        names = [one_line(str(end)) for end in (chain.start, *(step.target for step in chain.steps))]
        yield Text.assemble("\n" if number else "", (" → ".join(names), "bold"), (f"  {chain.confidence:.0%}", "dim"))
        for name, step in zip(names, chain.steps, strict=False):
            yield _indented(Text.assemble(name, (f" · {step.relation.replace('_', ' ')}: ", "cyan"), _claim(step)), 2)
            yield from _quotes(step, False)


def _claim(step: Step) -> Text:
    fact = step.fact
    notes = [
        note
        for note in (
            fact.qualifier,
            "accepted in review" if fact.judgement == "accepted" else None,
            "conflicts with a likelier value" if fact.status == "conflict" else None,
        )
        if note
    ]
    documents = len({evidence.document for evidence in fact.evidence})
    return Text.assemble(
        (one_line(str(step.target)), "bold"),
        (f" ({'; '.join(notes)})" if notes else "", "yellow"),
        (
            f"  {min(fact.confidence, 0.99) if fact.confidence < 1 else 1:.0%}",
            "green" if fact.confidence >= 0.8 else "yellow",
        ),
        (f", {documents:,} documents" if documents > 1 else "", "dim"),
        (f"  {fact.id}", "dim"),
    )


def _quotes(step: Step, everything: bool) -> Iterator[RenderableType]:
    fact, standing = step.fact, step.fact.qualifier
    # The one sentence shown bears out the standing: the acquittal rather than the charge.
    deciding = [evidence for evidence in fact.evidence if evidence.qualifier == standing]
    for evidence in fact.evidence if everything else (deciding or fact.evidence)[:1]:
        source = [
            short_path(evidence.document),
            evidence.page and f"page {evidence.page}",
            evidence.date,
            evidence.qualifier,
        ]
        cited = Text(one_line(", ".join(part for part in source if part)), "dim")
        yield _indented(Text.assemble("“", _excerpt(evidence, everything), "” ", cited), 4)


def _excerpt(evidence: Evidence, whole: bool) -> Text:
    quote = evidence.quote
    ends = sorted((m.start - evidence.start, m.end - evidence.start) for m in (evidence.subject, evidence.object))
    ends = [(start, end) for start, end in ends if start >= 0 and end <= len(quote)]
    first, last = 0, len(quote)
    if ends and not whole and len(quote) > _LONGEST_QUOTE:
        first = quote.rfind(" ", 0, max(ends[0][0] - _QUOTE_MARGIN, 0)) + 1
        last = quote.find(" ", ends[-1][1] + _QUOTE_MARGIN) % (len(quote) + 1)
    excerpt = Text(("… " if first else "") + one_line(quote[first:last]) + (" …" if last < len(quote) else ""))
    for start, end in ends:
        after = len(one_line(quote[first:end])) + (2 if first else 0)
        excerpt.stylize("underline", after - len(one_line(quote[start:end])), after)
    return excerpt


def _indented(text: Text, spaces: int) -> RenderableType:
    return Padding(text, (0, 0, 0, spaces), expand=False)
