"""Whether one verb is negated, conditional, still to come, or asked about."""

from enum import Enum

from factwell.reading.wording import cues
from factwell.reading.wording.joint import SUBJECTS, Joint


class Doubt(Enum):
    DENIED = "denied"
    SUPPOSED = "supposed"


def is_negated(joint: Joint, verb: int) -> bool:
    for child in [*joint.children(verb), *(c for aux in joint.children(verb, ("aux",)) for c in joint.children(aux))]:
        word = joint.word(child).replace("’", "'")
        if word in cues.NOT and child not in joint.ends:
            if word == "nor" and child > verb:
                continue  # it negates the next verb
            if joint.word(child + 1) not in cues.STILL_SO_AFTER_NOT and not _was_or_will_be_so(joint, verb):
                return True
        elif _is_negative_phrase(joint, child):
            return True
    return joint.dep(verb) == "conj" and any(
        joint.word(c) == "nor" and c < verb for c in joint.children(joint.head(verb))
    )


def _was_or_will_be_so(joint: Joint, verb: int) -> bool:
    """ "Not until 2004", "not any more"."""
    return joint.has(verb, ("until", "till")) or is_over(joint, verb)


def is_over(joint: Joint, verb: int) -> bool:
    """ "No longer works", "doesn't work any more"."""
    phrases = {(joint.word(child - 1), joint.word(child)) for child in joint.children(verb)}
    any_more = joint.has(verb, ("anymore",)) or bool(phrases & {("any", "more"), ("any", "longer")})
    return ("no", "longer") in phrases or (any_more and bool(joint.children(verb, ("neg",))))


def _is_negative_phrase(joint: Joint, index: int) -> bool:
    """A subject such as "neither of them", or "at no time"."""
    if joint.dep(index) in SUBJECTS:
        return joint.word(index) in cues.NOBODY or joint.has(index, cues.NOBODY, ("det", "preconj"))
    nouns = joint.children(index) if joint.dep(index) == "prep" else []
    return any(joint.lemma(noun) in cues.TIMES and joint.has(noun, ("no",)) for noun in nouns)


def is_corrected(joint: Joint, negated: int) -> bool:
    """ "Not in Cairo but in Lyon" asserts Lyon."""
    last = max(joint.path[0], joint.path[-1])
    return any(
        joint.word(index) == "but" and not any(joint.is_verb(later) for later in range(index, last))
        for index in range(negated + 1, last)
    )


def is_mistaken(joint: Joint, verb: int) -> bool:
    return joint.has(verb, cues.WRONGLY) and joint.lemma(verb) not in (
        "convict",
        "charge",
        "imprison",
        "jail",
        "dismiss",
    )


def is_unreal(joint: Joint, verb: int) -> bool:
    auxiliaries = joint.children(verb, ("aux", "auxpass"))
    for auxiliary in auxiliaries:
        word = joint.word(auxiliary).replace("’", "'")
        if word in cues.MODALS and auxiliary not in joint.ends and not (word == "would" and _in_hindsight(joint, verb)):
            return True
        if word == "to" and joint.dep(verb) == "ROOT":
            return True  # a headline's future
    if joint.has(verb, cues.IF, ("mark",)) or joint.has(verb, cues.PERHAPS, ("advmod",)):
        return True
    if any((joint.word(mark - 1), joint.word(mark)) == ("as", "though") for mark in joint.children(verb, ("mark",))):
        return True
    if _is_inverted_condition(joint, verb) or _is_contingent(joint, verb):
        return True
    conditions = [
        clause for clause in joint.children(verb, ("advcl",)) if joint.has(clause, ("if", "unless"), ("mark",))
    ]
    if conditions and joint.parse.tokens[verb].tag in ("VBZ", "VBP"):
        return True
    return _is_asked(joint, verb)


def _is_contingent(joint: Joint, verb: int) -> bool:
    """The present that stands for the future: "in case she joins", "when she joins, she will lead"."""
    if joint.parse.tokens[verb].tag not in ("VBZ", "VBP"):
        return False
    opening = " ".join(joint.word(index) for index in range(verb))
    if "," not in opening and opening.startswith(("in case", "in the event", "as long as", "on condition")):
        return True
    in_the_future = joint.dep(verb) == "advcl" and joint.has(joint.head(verb), ("will",), ("aux",))
    return in_the_future and joint.has(verb, ("when", "once", "after")) and joint.lemma(verb) not in cues.PRESUPPOSING


def is_yes_or_no_question(joint: Joint) -> bool:
    """The parser is poor at these, so only a link within one noun phrase or set off by a comma survives them."""
    asked = joint.lemma(0) in ("be", "do", "have", *cues.MODALS) and joint.word(len(joint.parse.tokens) - 1) == "?"
    in_a_phrase = all(joint.dep(i) in ("compound", "nmod", "amod", "poss") for i in joint.path if i != joint.top)
    return asked and not in_a_phrase and not any(joint.word(index) == "," for index in joint.gap)


def _is_inverted_condition(joint: Joint, verb: int) -> bool:
    """ "Had she joined Acme", "were he the mayor"."""
    subjects = joint.children(verb, SUBJECTS)
    first = min([verb, *joint.children(verb, ("aux", "auxpass"))])
    return (
        bool(subjects)
        and first < subjects[0]
        and joint.word(first) in ("had", "were")
        and joint.word(first - 1) in ("", ",")
    )


def _is_asked(joint: Joint, verb: int) -> bool:
    last = len(joint.parse.tokens) - 1
    while joint.word(last) in ('"', "”", "'", "’", ")", "!"):
        last -= 1
    asked = joint.dep(verb) == "ROOT" and joint.word(last) == "?"
    return asked or joint.has(verb, ("?",), ("punct",))


def _in_hindsight(joint: Joint, verb: int) -> bool:
    """ "Would later become" tells what did happen."""
    return (joint.has(verb, cues.IN_HINDSIGHT) or joint.lemma(verb) == "go") and not any(
        token.lemma in cues.IF for token in joint.parse.tokens
    )
