"""Claims become facts, each with a confidence that means what it says."""

from collections.abc import Iterable

from factwell.facts import Fact
from factwell.linking import Linking
from factwell.records import Reading
from factwell.schema import Schema
from factwell.validation.decisions import ACCEPTANCE, Assessment, Judge, decide
from factwell.validation.model import Validator
from factwell.validation.outside.claims import OutsideClaim
from factwell.validation.witnesses import gather

__all__ = ["ACCEPTANCE", "Judge", "OutsideClaim", "Validator", "validate"]


def validate(
    readings: Iterable[Reading], linking: Linking, schema: Schema, validator: None = None, judge: Judge | None = None
) -> list[Fact]:
    """Every fact that a source claims, whatever its status."""
    witnesses = gather(readings, linking, schema)
    assessments = (Assessment(witness, witness.best.score * witness.asserted) for witness in witnesses)
    return decide(assessments, linking, schema, judge)
