"""The commands that make, list and undo judgements."""

from dataclasses import asdict
from typing import Annotated

import typer

from factwell.building.reviewing import judgeable
from factwell.cli.common import DEFAULT_KB, JsonOption, KbOption, one_line, print_json, say
from factwell.errors import FactwellError
from factwell.facts import Entity
from factwell.judgements import Judgement
from factwell.knowledge_base import KnowledgeBase

FactIds = Annotated[list[str], typer.Argument(metavar="FACT...", help="Ids of facts, as `ask` and `export` show them.")]
EntityName = Annotated[str, typer.Argument(help="An entity's id, or a name that only one entity has.")]


def accept(facts: FactIds, kb: KbOption = DEFAULT_KB) -> None:
    """Vouch for facts. They stay accepted through every later build."""
    with KnowledgeBase(kb) as base:
        for fact in _checked(base, facts):
            _show(base.accept(fact))


def reject(facts: FactIds, kb: KbOption = DEFAULT_KB) -> None:
    """Strike out facts. They stay rejected through every later build."""
    with KnowledgeBase(kb) as base:
        for fact in _checked(base, facts):
            _show(base.reject(fact))


def merge(first: EntityName, second: EntityName, kb: KbOption = DEFAULT_KB) -> None:
    """Make two entities one."""
    with KnowledgeBase(kb) as base:
        _show(base.merge(_only(base, first), _only(base, second)))


def keep_apart(first: EntityName, second: EntityName, kb: KbOption = DEFAULT_KB) -> None:
    """See that no later build joins two entities."""
    with KnowledgeBase(kb) as base:
        _show(base.keep_apart(_only(base, first), _only(base, second)))


def split(
    entity: EntityName,
    documents: Annotated[list[str], typer.Argument(metavar="DOCUMENT...", help="Ids or paths of documents.")],
    kb: KbOption = DEFAULT_KB,
) -> None:
    """Make another entity of the one that some documents name."""
    with KnowledgeBase(kb) as base:
        _show(base.split(_only(base, entity), *documents))


def undo(
    judgement: Annotated[int, typer.Argument(help="Its number, as `judgements` shows it.")], kb: KbOption = DEFAULT_KB
) -> None:
    """Take back a judgement."""
    with KnowledgeBase(kb) as base:
        undone = base.judgement(judgement)
        base.undo(undone)
    say(f"Undone: {undone.kind} {one_line(undone.about)}")


def judgements(
    kb: KbOption = DEFAULT_KB,
    json: JsonOption = False,
    claims: Annotated[bool, typer.Option("--claims", help="Print verdicts on facts as `teach` takes them.")] = False,
) -> None:
    """List your judgements, the newest first, and whether each still applies."""
    from factwell.interchange.exports.jsonl import json_line

    with KnowledgeBase(kb) as base:
        if claims:
            for claim in base.assessments():
                fields = ("subject", "relation", "object", "source", "document", "quote", "correct")
                print(json_line({field: getattr(claim, field) for field in fields}))
            return
        listed = base.judgements()
    if json:
        print_json([asdict(judgement) for judgement in listed])
        return
    for judgement in listed:
        _show(judgement)
    if not listed:
        say("There are no judgements yet. `factwell serve` has a review queue.")


def _checked(base: KnowledgeBase, facts: list[str]) -> list[str]:
    """An id that can't be judged stops the command before it has judged anything."""
    return [judgeable(base.store, fact.strip())[0].id for fact in facts]


def _only(base: KnowledgeBase, name: str) -> Entity:
    if entity := base.store.entities.get(name):
        return entity
    first, *others = base.cards(name)
    if others:
        ids = ", ".join(card.entity.id for card in (first, *others[:7]))
        raise FactwellError(f"{len(others) + 1} entities go by {name!r}. Give an id: {ids}.")
    return first.entity


def _show(judgement: Judgement) -> None:
    ids = f" ({', '.join(judgement.entities)})" if judgement.entities and not judgement.facts else ""
    columns = f"{judgement.id:>4}  {judgement.made[:10]}  {judgement.kind:<8}  {judgement.state:<9}"
    print(f"{columns}  {one_line(judgement.about)}{ids}")
