"""The table that the forest reads: a row for each witness, with voting, linguistic and graph columns."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from factwell.linking import Linking
from factwell.records import Argument, Reading, Wording
from factwell.schema import Schema
from factwell.validation import graph, language, voting
from factwell.validation.witnesses import Witness, gather

_MENTION_FEATURES = ("characters_apart", "subject_named", "object_named", "subject_words", "object_words", "mentions")

GROUPS: dict[str, tuple[str, ...]] = {
    "voting": voting.FEATURES,
    "linguistic": (*language.FEATURES, *_MENTION_FEATURES),
    "graph": graph.MEASURES,
}
COLUMNS = tuple(name for names in GROUPS.values() for name in names)
FEATURE_SETS: dict[str, tuple[str, ...]] = {
    "all": ("voting", "linguistic", "graph"),
    "voting+linguistic": ("voting", "linguistic"),
    "linguistic": ("linguistic",),
    "voting": ("voting",),
}
"""The four models of the paper, and the groups that each reads."""

Table = NDArray[np.float32]


class Corpus:
    """A set of readings as validation sees it."""

    def __init__(self, readings: Sequence[Reading], linking: Linking, schema: Schema, trust: Mapping[str, float]):
        self.readings, self.linking, self.schema = readings, linking, schema
        self.witnesses = gather(readings, linking, schema)
        self.ballot = voting.Ballot(self.witnesses, linking, schema, trust)

    @cached_property
    def graph(self) -> graph.CommunityGraph:
        return graph.CommunityGraph.build(self.readings, self.linking)

    def table(
        self, witnesses: Sequence[Witness], lexicon: language.Lexicon, groups: Sequence[str] = (*GROUPS,)
    ) -> Table:
        """`COLUMNS` for each witness. NaN marks what is missing, and the groups not asked for."""
        blocks = {name: np.full((len(witnesses), len(names)), np.nan, np.float32) for name, names in GROUPS.items()}
        if "voting" in groups:
            for index, row in enumerate(self.ballot.features(witnesses)):
                blocks["voting"][index] = row
        if "linguistic" in groups:
            known: dict[tuple[str, Wording], tuple[float, ...]] = {}
            for index, witness in enumerate(witnesses):
                key = witness.statement.relation, witness.best.wording
                if key not in known:
                    known[key] = lexicon.features(*key)
                blocks["linguistic"][index] = (*known[key], *_mentions(witness))
        if "graph" in groups:
            blocks["graph"][:] = self.graph.measures([(w.statement.subject, w.statement.object) for w in witnesses])
        return np.hstack(list(blocks.values()))


def _mentions(witness: Witness) -> tuple[float, ...]:
    subject, filler, referents = witness.best.subject, witness.best.object, witness.reading.referents

    def is_named(end: Argument) -> bool:
        return end.referent is None or end.text in referents[end.referent].names

    def words(end: Argument) -> int:
        return len((end.text if end.referent is None else referents[end.referent].name).split())

    apart = max(subject.start - filler.end, filler.start - subject.end, 0)
    mentions = min(len(referents[end.referent].mentions) for end in (subject, filler) if end.referent is not None)
    return apart, is_named(subject), is_named(filler), words(subject), words(filler), min(mentions, 5)
