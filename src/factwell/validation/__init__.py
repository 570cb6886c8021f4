"""Claims become facts, each with a confidence that means what it says."""

from collections.abc import Iterable

from factwell.facts import Fact
from factwell.linking import Linking
from factwell.records import Reading
from factwell.schema import Schema
from factwell.validation.assessing import assess
from factwell.validation.decisions import ACCEPTANCE, Judge, decide
from factwell.validation.features import Corpus
from factwell.validation.model import Validator
from factwell.validation.outside.claims import OutsideClaim

__all__ = ["ACCEPTANCE", "Judge", "OutsideClaim", "Validator", "validate"]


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
