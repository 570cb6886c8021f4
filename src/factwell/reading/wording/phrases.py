"""Denial and supposition inside noun phrases."""

from factwell.reading.wording import cues
from factwell.reading.wording.joint import Joint
from factwell.reading.wording.mood import Doubt, is_corrected


def within_phrases(joint: Joint) -> Doubt | None:
    """ "Lyon, not Cairo", "no stake in", "president-elect", "a candidate for"."""
    for index in joint.path:
        lemma, inner = joint.lemma(index), index not in joint.ends
        if not joint.is_verb(index) and (index != joint.top or inner) and _is_excluded(joint, index):
            return Doubt.DENIED
        if index in joint.ends and joint.word(index) in cues.NOT_YET_AFTER_A_HYPHEN:
            return Doubt.SUPPOSED
        if lemma in cues.KILLINGS and _is_only_intended(joint, index):
            return Doubt.SUPPOSED
        if index in joint.ends and _is_contrasted(joint, index):
            return Doubt.DENIED
        if inner and not joint.is_name(index):
            prepositions = {joint.lemma(step) for step in joint.below(index)}
            if lemma in ("mistake", "confuse", "pose", "masquerade") and prepositions & {"for", "with", "as"}:
                return Doubt.DENIED
            if lemma == "lose" and joint.has(index, ("election", "race", "bid", "contest")) and "for" in prepositions:
                return Doubt.DENIED
            if lemma in cues.BETROTHED or (lemma in cues.SEEKING and "for" in prepositions and _seeks_a_post(joint)):
                return Doubt.SUPPOSED
            if any((word, after) in cues.PENDING for word in (lemma, joint.word(index)) for after in prepositions):
                return Doubt.SUPPOSED
        # A modifier of a name may belong to another of its descriptions, as in "likely winner Senator Ames".
        if not joint.is_name(index) and not joint.is_verb(index) and _is_not_yet(joint, index):
            return Doubt.SUPPOSED
    return None


def _seeks_a_post(joint: Joint) -> bool:
    """ "A candidate for the Green Party" belongs to it; "a candidate for mayor" isn't one."""
    return any(
        joint.lemma(joint.head(index)) == "for" and not joint.has(index, ("the",)) and not joint.is_name(index)
        for index in joint.path
    )


def _is_not_yet(joint: Joint, noun: int) -> bool:
    before = joint.word(noun - 3), joint.word(noun - 2), joint.word(noun - 1)
    return (
        joint.has(noun, cues.NOT_YET, ("amod",))
        or before == ("would", "-", "be")
        or (joint.word(noun + 1) == "-" and joint.word(noun + 2) in cues.NOT_YET_AFTER_A_HYPHEN)
    )


def _is_only_intended(joint: Joint, killing: int) -> bool:
    """ "The attempted assassination of", "an assassination plot", "called for the execution of"."""
    if killing not in joint.ends or any(joint.lemma(i) in cues.IN_COURT | {"convict", "guilty"} for i in joint.path):
        return False
    above = joint.head(killing)
    return (
        joint.has(killing, ("attempt", "attempted", "failed", "foiled"), ("amod",))
        or joint.lemma(above) in cues.INTENDING
        or (joint.lemma(above) == "for" and joint.lemma(joint.head(above)) == "call")
    )


def _is_contrasted(joint: Joint, end: int) -> bool:
    """The second name of "Ben Sato, not Ada Vole, founded it"."""
    first = min([end, *joint.children(end, ("compound",))])
    return (joint.word(first - 2), joint.word(first - 1)) == (",", "not") and not all(
        joint.dep(index) == "compound" for index in joint.path if index != joint.top
    )


def _is_excluded(joint: Joint, index: int) -> bool:
    if joint.lemma(index) == "without" and index not in joint.ends:
        return True
    first = min([index, *joint.children(index, ("det", "compound", "amod", "poss", "nmod"))])
    before = joint.word(first - 2), joint.word(first - 1)
    if first - 1 not in joint.gap and not (joint.word(first) in ("no", "neither") and first not in joint.ends):
        return joint.word(first - 1) in ("neither", "nor") and first - 1 not in joint.ends
    return (
        (joint.word(first) in ("no", "neither") and first not in joint.ends and joint.word(first + 1) != ".")
        or before in (("rather", "than"), ("instead", "of"))
        or (before[1] in ("not", "neither", "nor") and not is_corrected(joint, first))
    )
