"""The `validate`, `teach` and `explain` commands."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from factwell.cli.common import (
    DEFAULT_KB,
    FeaturesOption,
    JsonOption,
    KbOption,
    count_of,
    one_line,
    print_json,
    say,
    short_path,
)
from factwell.facts import Entity
from factwell.knowledge_base import KnowledgeBase

if TYPE_CHECKING:
    from factwell.validation import Validator
    from factwell.validation.outside.verdicts import Verdict

ValidatorOption = Annotated[
    Path | None, typer.Option("--validator", metavar="MODEL", help="A validator from `factwell teach`.")
]
_MAPPINGS_SHOWN, _EVIDENCE_SHOWN = 30, 10


def validate(
    claims: Annotated[list[Path], typer.Argument(help="JSON Lines or CSV with subject, relation and object.")],
    kb: KbOption = DEFAULT_KB,
    add: Annotated[bool, typer.Option("--add", help="Keep the accepted claims in the knowledge base.")] = False,
    validator: ValidatorOption = None,
    features: FeaturesOption = None,
) -> None:
    """Check other extractors' triples against the documents, and print each with a verdict."""
    from factwell.interchange.exports.jsonl import json_line

    with KnowledgeBase(kb) as base:
        verdicts = base.validate(claims, validator=_validator(validator, features), add=add)
    for verdict in verdicts:
        print(json_line(_record(verdict)))
    mappings = Counter(
        (v.claim.relation, v.relation, v.inverted) for v in verdicts if v.claim.relation != v.relation or v.inverted
    )
    for (words, relation, inverted), count in mappings.most_common(_MAPPINGS_SHOWN):
        meaning = f"{relation or 'no relation here'}{', the other way round' if inverted else ''}"
        say(f"{one_line(words)} → {meaning} ({count:,})")
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in Counter(v.reason for v in verdicts).most_common())
    say(f"{count_of(len(verdicts), 'claim')}{': ' if reasons else ''}{reasons}.")
    if add:
        say(f"Added {count_of(sum(bool(verdict.adoptable) for verdict in verdicts), 'claim')} to {kb}.")


def teach(
    assessed: Annotated[list[Path], typer.Argument(help="Claims as for `validate`, each with `correct`.")],
    output: Annotated[Path, typer.Option("-o", "--output", metavar="MODEL", help="Where to save the validator.")],
    kb: KbOption = DEFAULT_KB,
    validator: ValidatorOption = None,
) -> None:
    """Train the validator on your own assessments of claims."""
    from factwell.errors import InputError

    if output.exists() and any(path.exists() and output.samefile(path) for path in (kb, *assessed)):
        raise InputError(output, "it is one of the inputs; choose another name for the validator")
    with KnowledgeBase(kb) as base:
        lesson = base.teach(assessed, validator=_validator(validator, None))
    lesson.validator.save(output)
    print(f"Learnt from the {lesson.used:,} of {count_of(lesson.assessed, 'claim')} whose ends share a sentence.")
    before, after = lesson.accuracy_before, lesson.accuracy_after
    print(f"Right verdicts on those: {before:.1%} before, {after:.1%} after (cross-validated).")
    say(f"Use it with `factwell validate --validator {output}`.")


def explain(
    fact: Annotated[str, typer.Argument(help="A fact's id, as `ask` and `export` show it.")],
    kb: KbOption = DEFAULT_KB,
    json: JsonOption = False,
) -> None:
    """Show a fact's evidence, and what each group of features did to its confidence."""
    from factwell.interchange.exports.jsonl import fact_record

    with KnowledgeBase(kb) as base:
        found = base.fact(fact.strip())
    if json:
        print_json(fact_record(found) | {"reasons": dict(found.reasons)})
        return
    filler = found.object.name if isinstance(found.object, Entity) else found.object.value
    print(one_line(f"{found.subject.name} · {found.relation} · {filler}"))
    print(f"{found.status}, confidence {found.confidence:.2f}\n")
    for reason, effect in found.reasons:
        print(f"  {effect:+.2f}  {reason}")
    for evidence in found.evidence[:_EVIDENCE_SHOWN]:
        page = evidence.page and f"page {evidence.page}"
        details = short_path(evidence.document), page, evidence.date, evidence.qualifier, " + ".join(evidence.sources)
        print(f"\n  {evidence.confidence:5.2f}  “{one_line(evidence.quote)}”")
        print(f"         {one_line(', '.join(detail for detail in details if detail))}")
    if len(found.evidence) > _EVIDENCE_SHOWN:
        print(f"\n  and {len(found.evidence) - _EVIDENCE_SHOWN:,} more (--json shows them)")


def _validator(path: Path | None, features: str | None) -> "Validator":
    from factwell.validation import Validator

    validator = Validator.load(path) if path else Validator.shipped()
    return validator.using(features) if features else validator


def _record(verdict: "Verdict") -> dict[str, Any]:
    from factwell.interchange.exports.jsonl import end_record, evidence_record

    claim = verdict.claim
    optional = {
        "document": claim.document,
        "quote": claim.quote,
        "correct": claim.correct,
        "source_confidence": claim.confidence,
        "source_credibility": verdict.source_credibility,
        "quote_found": verdict.quote_found,
    }
    mapping = {
        "subject": verdict.subject and end_record(verdict.subject),
        "relation": verdict.relation,
        "object": verdict.object and end_record(verdict.object),
        "inverted": verdict.inverted,
    }
    ours = {
        **{"subject": claim.subject, "relation": claim.relation, "object": claim.object, "source": claim.source},
        **{key: value for key, value in optional.items() if value is not None},
        "accepted": verdict.accepted,
        "confidence": verdict.confidence,
        "reason": verdict.reason,
        "explanation": verdict.explanation,
        "mapping": mapping if verdict.relation else None,
        "evidence": [evidence_record(evidence) for evidence in verdict.evidence],
    }
    return ours | {key: value for key, value in claim.others.items() if key not in ours}
