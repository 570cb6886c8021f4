"""The `ask` command."""

from collections.abc import Sequence
from typing import Annotated

import typer

from factwell.answers import Answer, Card, is_relation
from factwell.cli.common import DEFAULT_KB, JsonOption, KbOption, console, print_json, say, warn_if_incomplete
from factwell.interchange.exports.jsonl import Record, end_record, fact_record
from factwell.knowledge_base import KnowledgeBase
from factwell.schema.names import fold

_FULL_CARDS, _NAMESAKES_SHOWN, _INCOMING_FETCHED = 3, 15, 5


def ask(
    name: Annotated[str, typer.Argument(help="A name, an alias or an entity's id.")],
    relations: Annotated[
        list[str] | None, typer.Argument(metavar="[RELATION [RELATION]]", help="Relations to follow.")
    ] = None,
    kb: KbOption = DEFAULT_KB,
    json: JsonOption = False,
    everything: Annotated[bool, typer.Option("--all", help="Show every fact and every quote.")] = False,
) -> None:
    """Show what is known of a person, organisation or place, or follow relations from it."""
    with KnowledgeBase(kb) as base:
        warn_if_incomplete(base)
        name, relations = _regroup(base, name, relations or [])
        if relations:
            answers = base.ask(name, *relations)
            if not answers:
                say(f"The documents state no {' → '.join(relations)} of {name}.")
            print_json([_answer_record(answer) for answer in answers]) if json else _show_answers(answers, everything)
        else:
            cards = base.cards(name, None if json or everything else _INCOMING_FETCHED)
            print_json([_card_record(card) for card in cards]) if json else _show_cards(name, cards, everything)


def _regroup(base: KnowledgeBase, name: str, words: list[str]) -> tuple[str, list[str]]:
    """Forgive a name without quotes round it: `ask Ada Vole spouse`."""
    for count in range(len(words), 0, -1):
        longer = " ".join([name, *words[:count]])
        if not is_relation(base.schema, words[count - 1]) and base.find(longer):
            return longer, words[count:]
    return name, words


def _show_answers(answers: Sequence[Answer], everything: bool) -> None:
    from factwell.cli.cards import answer_lines

    screen = console()
    for line in answer_lines(answers, everything):
        screen.print(line)


def _show_cards(name: str, cards: Sequence[Card], everything: bool) -> None:
    from factwell.cli.cards import card_lines, namesake_line

    screen = console()
    first, *others = sorted(cards, key=lambda card: not card.steps)
    equals = [card for card in others if card.steps and fold(card.entity.name) == fold(first.entity.name)]
    shown = cards if everything else [first, *equals[: _FULL_CARDS - 1]]
    for card in shown:
        for line in card_lines(card, everything):
            screen.print(line)
        screen.print()
    if len(cards) > 1:
        screen.print(f"{len(cards)} entities go by “{name}”. Ask by id for one of them:")
        for card in cards[: None if everything else _NAMESAKES_SHOWN]:
            screen.print(namesake_line(card))
        if not everything and len(cards) > _NAMESAKES_SHOWN:
            screen.print(f"  and {len(cards) - _NAMESAKES_SHOWN:,} more (--all shows them)")


def _card_record(card: Card) -> Record:
    entity = card.entity
    facts = [fact_record(step.fact) for step in card.steps]
    return {**end_record(entity), "aliases": entity.aliases, "documents": entity.documents, "facts": facts}


def _answer_record(answer: Answer) -> Record:
    return {
        "entity": end_record(answer.entity),
        "relations": [step.relation for step in answer.steps],
        "answer": end_record(answer.target),
        "confidence": round(answer.confidence, 4),
        "facts": [fact_record(step.fact) for step in answer.steps],
    }
