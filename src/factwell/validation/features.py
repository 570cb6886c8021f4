"""The table that the forest reads: a row for each witness, with voting, linguistic and graph columns."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from factwell.linking import Linking
from factwell.records import PLACE_TYPES, Reading
from factwell.schema import Schema
from factwell.validation import graph, language, voting
from factwell.validation.witnesses import Witness, gather

RELATIONS = Schema.builtin().names
"""The feature `relation` is an index into these."""
_MENTION_FEATURES = (
    "relation",
    "known_filler",
    "characters_apart",
    "subject_first",
    "sentence_length",
    "in_first_sentence",
    "subject_named",
    "object_named",
    "subject_words",
    "object_words",
    "object_is_place",
    "mentions",
)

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

    def __init__(
        self,
        readings: Sequence[Reading],
        linking: Linking,
        schema: Schema,
        trust: Mapping[str, float],
        stories: Mapping[str, str] | None = None,
    ) -> None:
        """Give the `stories` of the whole where the readings are only a part of it."""
        self.readings, self.linking, self.schema = readings, linking, schema
        self.witnesses = gather(readings, linking, schema)
        self.ballot = voting.Ballot(self.witnesses, stories or voting.stories(readings), linking, schema, trust)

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
            worded = lru_cache(1 << 12)(lexicon.features)
            for index, witness in enumerate(witnesses):
                wording = worded(witness.statement.relation, witness.best.wording)
                blocks["linguistic"][index] = (*wording, *_mentions(witness, lexicon))
        if "graph" in groups:
            blocks["graph"][:] = self.graph.measures([(w.statement.subject, w.statement.object) for w in witnesses])
        return np.hstack(list(blocks.values()))


def _mentions(witness: Witness, lexicon: language.Lexicon) -> tuple[float, ...]:
    claim, referents = witness.best, witness.reading.referents
    subject, filler = ends = claim.subject, claim.object
    known = lexicon.filler_count(claim.relation, filler.text)
    return (
        RELATIONS.index(claim.relation) if claim.relation in RELATIONS else math.nan,
        known if math.isnan(known) else (known > 0) + (known > 3),
        max(subject.start - filler.end, filler.start - subject.end, 0),
        subject.start < filler.start,
        len(claim.quote),
        claim.sentence == witness.reading.sentences[0],
        *(end.referent is None or end.text in referents[end.referent].names for end in ends),
        *(len((end.text if end.referent is None else referents[end.referent].name).split()) for end in ends),
        filler.referent is not None and referents[filler.referent].type in PLACE_TYPES,
        min(5, *(len(referents[end.referent].mentions) for end in ends if end.referent is not None)),
    )
