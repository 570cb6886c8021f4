"""Claims become facts, each with a confidence that means what it says."""

from collections.abc import Iterable, Mapping

from factwell.facts import Fact
from factwell.linking import Linking
from factwell.records import Reading
from factwell.schema import Schema
from factwell.validation.assessing import assess
from factwell.validation.decisions import ACCEPTANCE, Judge, decide
from factwell.validation.features import Corpus
from factwell.validation.model import Validator
from factwell.validation.outside.claims import OutsideClaim
from factwell.validation.reach import Reach

__all__ = ["ACCEPTANCE", "Judge", "OutsideClaim", "Validator", "validate", "validate_part"]


def validate(
    readings: Iterable[Reading],
    linking: Linking,
    schema: Schema,
    validator: Validator | None = None,
    judge: Judge | None = None,
) -> list[Fact]:
    """Every fact that a source claims, whatever its status. `judge` gives people's verdicts, which outrank ours."""
    validator = validator or Validator.shipped()
    corpus = Corpus(list(readings), linking, schema, validator.trust)
    return decide(assess(corpus, corpus.witnesses, validator), linking, schema, judge)


def validate_part(
    part: Reach, stories: Mapping[str, str], linking: Linking, schema: Schema, validator: Validator, judge: Judge
) -> list[Fact]:
    """The facts of the weighed subjects. For `part.subjects` they are those that `validate` would give."""
    corpus = Corpus(part.readings, linking, schema, validator.trust, stories)
    witnesses = [witness for witness in corpus.witnesses if witness.statement.subject in part.weighed]
    return decide(assess(corpus, witnesses, validator), linking, schema, judge)
