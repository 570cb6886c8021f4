"""The default method's table of signals. None of them looks at a label."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from factwell.ranking.candidates import Candidates, Floats, Ints
from factwell.ranking.graph_signals import Population, likeness_signals, object_signals, stated_signals
from factwell.ranking.text_signals import Naming

CONTEXT = "context"
FAMILIES = {
    "abstract": "where the abstract names it",
    "abstract_words": "the abstract's words",
    "texts": "how often texts name it beside the person",
    "text_words": "the words round the person's name",
    "qualifier": "the qualifier in the name",
    "stated": "what the graphs state",
    "activities": "the person's activities",
    "neighbours": "the person's neighbours",
    "rivals": "how it goes with the other candidates",
    "habit": "where other people's abstracts name it",
    "object": "the object in general",
    CONTEXT: "the number of candidates and amount of evidence",
}
"""A signal is named `family.detail`. More of it means more relevant, except in the `context` family."""


@dataclass(frozen=True, slots=True)
class SignalTable:
    names: tuple[str, ...]
    values: Floats
    """A row for each pair; NaN where the evidence is silent."""
    shortfalls: Floats
    """How far each value is below that of the subject's best candidate."""
    objects: tuple[str, ...]

    def take(self, rows: Ints) -> "SignalTable":
        return SignalTable(self.names, self.values[rows], self.shortfalls[rows], tuple(self.objects[i] for i in rows))

    def without(self, *families: str) -> "SignalTable":
        silent = np.where([family_of(name) in families for name in self.names], np.nan, 0)
        return SignalTable(self.names, self.values + silent, self.shortfalls + silent, self.objects)


def family_of(signal: str) -> str:
    return signal.partition(".")[0]


def signal_table(candidates: Candidates) -> SignalTable:
    people = Population(candidates)
    signals = dict(
        chain(object_signals(people), stated_signals(people), likeness_signals(people), Naming(people).signals())
    )
    signals["context.candidates"] = np.log(np.bincount(candidates.subject))[candidates.subject]
    # Sums in another order differ in their last bits, and a tree would take that for a difference.
    values = np.column_stack(list(signals.values())).round(9)
    best = np.fmax.reduceat(values, [rows[0] for rows in candidates.groups])
    objects = tuple(candidates.object_keys[number] for number in candidates.object)
    return SignalTable(tuple(signals), values, values - best[candidates.subject], objects)
