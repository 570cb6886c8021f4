"""Score a run with whichever scorer its key calls for."""

from collections.abc import Collection, Iterable, Sequence

from factwell.errors import FactwellError
from factwell.tac.cold_start_score import ColdStartScorer
from factwell.tac.keys import STRICT, Key, Leniency, Question
from factwell.tac.measures import Score
from factwell.tac.queries import Query
from factwell.tac.responses import Response
from factwell.tac.slot_filling_score import SlotFillingScorer


def score(
    run: Iterable[Response],
    key: Key,
    *,
    slots: Collection[Question] | None = None,
    queries: Sequence[Query] | None = None,
    leniency: Leniency = STRICT,
    charge_unassessed: bool = False,
) -> Score:
    """`slots` or `queries` says what was asked. Regular slot filling always charges for unassessed responses."""
    run = list(run)
    key.check_covers(run)
    asked = {question for query in queries for question in query.questions} if queries and slots is None else slots
    if asked is not None and {query for query, _ in asked}.isdisjoint(row.response.query for row in key.assessments):
        raise FactwellError("the key assesses none of the queries or slots given; are they of the same year?")
    if not key.cold_start:
        return SlotFillingScorer(key, leniency).score(run, asked)
    if slots is not None:
        raise FactwellError("Cold Start is scored by query, not by slot: give the queries in place of the slot list")
    return ColdStartScorer(key, leniency, charge_unassessed=charge_unassessed).score(run, queries)
