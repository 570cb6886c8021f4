"""Right or wrong, for single facts and witnesses, by the rules of `factwell evaluate`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from factwell.evaluation import Evaluation, score_facts
from factwell.facts import Fact
from factwell.labelled import LabelledDocument
from factwell.linking import Linking
from factwell.schema import Schema
from factwell.validation.decisions import Assessment, decide
from factwell.validation.witnesses import Witness, strength


def running_scores(document: LabelledDocument, facts: Sequence[Fact], schema: Schema) -> Iterator[Evaluation]:
    """The document's score with no facts, and as each is added. A repeat of a right fact is wrong."""
    return (score_facts([document], facts[:count], schema) for count in range(len(facts) + 1))


def mark(
    witnesses: Sequence[Witness], documents: Mapping[str, LabelledDocument], linking: Linking, schema: Schema
) -> list[bool]:
    """Whether each witness's document is labelled with what it says."""
    groups: dict[tuple[str, str], list[Witness]] = defaultdict(list)
    for witness in sorted(witnesses, key=lambda witness: -strength(witness.best)):
        groups[witness.reading.document, witness.statement.relation].append(witness)
    correct: dict[Witness, bool] = {}
    for (document, relation), group in groups.items():
        facts = [decide([Assessment(witness, 1.0)], linking, schema)[0] for witness in group]
        scores = running_scores(documents[document], facts, schema)
        right = [score.relations[relation].right if relation in score.relations else 0 for score in scores]
        correct.update(zip(group, (after > before for before, after in pairwise(right)), strict=True))
    return [correct[witness] for witness in witnesses]
