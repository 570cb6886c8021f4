"""How a sentence joins the two ends of a claim: by which words, and whether it asserts the link at all."""

from collections.abc import Iterable
from dataclasses import replace

from factwell.reading.syntax import Parse, parse
from factwell.reading.wording.joint import Joint
from factwell.reading.wording.mood import Doubt
from factwell.reading.wording.scope import doubt
from factwell.reading.wording.standing import qualifier
from factwell.records import Claim, Span, Wording

__all__ = ["describe", "wording"]

_CLAUSES = frozenset({"advcl", "ccomp", "relcl", "acl", "parataxis", "csubj", "pcomp"})
_BESIDE = frozenset({"compound", "amod", "nmod", "prt", "attr", "dobj", "appos", "advmod", "case"})
_LONGEST_GAP = 4
"""Where the ends are this close, the words between them count whatever the parse says."""
_MOST_STEPS = 25
_MOST_WORDS = 24


def describe(claims: Iterable[Claim]) -> list[Claim]:
    """The same claims in the same order, with `wording` filled."""
    claims = list(claims)
    known: dict[tuple[str, tuple[Span, Span, bool]], Wording] = {}
    described = []
    for claim, parsed in zip(claims, parse([claim.quote for claim in claims]), strict=True):
        start = claim.sentence[0]
        subject, filler = (Span(end.start - start, end.end - start) for end in (claim.subject, claim.object))
        key = subject, filler, claim.object.referent is None
        if (claim.quote, key) not in known:
            known[claim.quote, key] = wording(parsed, *key)
        described.append(replace(claim, wording=known[claim.quote, key]))
    return described


def wording(parsed: Parse, subject: Span, filler: Span, valued: bool = False) -> Wording:
    """Describe the link between two spans of a sentence. One may lie outside it. `valued`: the filler is a value."""
    joint = Joint.between(parsed, subject, filler)
    if joint is None:
        return Wording()
    found = doubt(joint)
    return Wording(
        pattern=_pattern(joint) if joint.complete else (),
        words=_words(joint),
        clauses=sum(parsed.tokens[index].dep in _CLAUSES for index in joint.path if index != joint.top),
        negated=found is Doubt.DENIED,
        hypothetical=found is Doubt.SUPPOSED,
        qualifier=qualifier(joint, valued),
    )


def _pattern(joint: Joint) -> tuple[str, ...]:
    """The path without its conjunctions, so that every member of a list has the pattern of the first."""
    steps: list[str] = []
    for step in joint.parse.pattern(joint.path[0], joint.path[-1]):
        if (step == ">conj" and steps) or (steps and steps[-1] == "<conj"):
            steps.pop()
        else:
            steps.append(step)
    return tuple(steps[:_MOST_STEPS]) or ("=",)


def _words(joint: Joint) -> tuple[str, ...]:
    tokens = joint.parse.tokens
    # The other members of a list are no part of the wording.
    listed = {joint.head(index) for index in joint.path if joint.dep(index) == "conj" and index != joint.top}
    path = [index for index in joint.path if index not in listed or joint.is_verb(index)]
    near = {*path, *(child for index in path for child in joint.children(index, _BESIDE))}
    near.add(tokens[joint.top].head)
    if joint.complete and len(joint.gap) <= _LONGEST_GAP:
        near.update(joint.gap)
    lemmas = (tokens[index].lemma for index in sorted(near - joint.ends) if tokens[index].pos != "NUM")
    return tuple(dict.fromkeys(lemmas))[:_MOST_WORDS]
