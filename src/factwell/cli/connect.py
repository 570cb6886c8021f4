"""The `connect` command."""

from typing import Annotated

import typer

from factwell.cli.common import DEFAULT_KB, JsonOption, KbOption, console, print_json, say, warn_if_incomplete
from factwell.connections import MOST_CHAINS, MOST_STEPS, Chain
from factwell.interchange.exports.jsonl import Record, end_record, fact_record
from factwell.knowledge_base import KnowledgeBase

Name = Annotated[str, typer.Argument(help="A name, an alias or an entity's id.")]


def connect(
    first: Name,
    second: Name,
    kb: KbOption = DEFAULT_KB,
    limit: Annotated[int, typer.Option(min=1, max=MOST_CHAINS, metavar="N", help="Chains to show.")] = 3,
    steps: Annotated[int, typer.Option(min=1, max=MOST_STEPS, metavar="N", help="The most facts in a chain.")] = 4,
    json: JsonOption = False,
) -> None:
    """Show how two entities are connected, with a quote for each step."""
    with KnowledgeBase(kb) as base:
        warn_if_incomplete(base)
        chains = base.connect(first, second, limit=limit, steps=steps)
    if not chains:
        further = f" --steps {MOST_STEPS} looks further." if steps < MOST_STEPS else ""
        say(f"No chain of up to {steps} accepted facts joins {first} and {second}.{further}")
    if json:
        print_json(list(map(_record, chains)))
        return
    from factwell.cli.cards import chain_lines

    screen = console()
    for line in chain_lines(chains):
        screen.print(line)


def _record(chain: Chain) -> Record:
    return {
        "entities": [end_record(chain.start), *(end_record(step.target) for step in chain.steps)],
        "relations": [step.relation for step in chain.steps],
        "confidence": round(chain.confidence, 4),
        "facts": [fact_record(step.fact) for step in chain.steps],
    }
