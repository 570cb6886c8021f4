"""Whether a sentence denies or merely supposes the link between two spans.

Denial and supposition work on predicates. What a noun phrase takes for granted survives them: "Acme's chief, Ada
Vole, did not comment" still says who leads Acme. So only a predicate that carries the link counts, with whatever
governs that predicate in turn.
"""

from factwell.reading.wording import cues
from factwell.reading.wording.joint import SUBJECTS, Joint
from factwell.reading.wording.mood import Doubt, is_corrected, is_mistaken, is_negated, is_unreal, is_yes_or_no_question
from factwell.reading.wording.phrases import within_phrases

_COMPLEMENTS = frozenset({"ccomp", "xcomp", "acl", "pcomp", "csubj", "acomp", "oprd"})
_ASIDES = frozenset({"advcl", "parataxis"})
_PREDICATIVE = frozenset({"attr", "oprd", "acomp"})


def doubt(joint: Joint) -> Doubt | None:
    """None where the sentence asserts the link, or takes it for granted."""
    if _is_answer_to_charge(joint):
        return None
    if is_yes_or_no_question(joint):
        return Doubt.SUPPOSED
    found = [
        within_phrases(joint),
        _between_partners(joint),
        *(_of_predicate(joint, verb) for verb in _carriers(joint)),
    ]
    return Doubt.DENIED if Doubt.DENIED in found else Doubt.SUPPOSED if Doubt.SUPPOSED in found else None


def _is_answer_to_charge(joint: Joint) -> bool:
    """Whoever pleads not guilty, denies a charge or will stand trial has been charged."""
    return any(
        joint.lemma(index) in cues.IN_COURT and (not joint.is_verb(index) or joint.lemma(index) != "charge")
        for index in joint.inner
    ) and not any(
        joint.has(index, ("could", "might", "may", "if", "no", "never"))
        or (joint.lemma(index) == "face" and is_negated(joint, index))
        for index in joint.path
    )


def _between_partners(joint: Joint) -> Doubt | None:
    """In "Ada and Tom never married" the link is in the predicate that they share."""
    if len(joint.path) != 2 or {joint.dep(index) for index in joint.path} - SUBJECTS != {"conj"}:
        return None
    verb = joint.head(joint.top)
    verb = joint.head(verb) if joint.dep(verb) in ("aux", "auxpass") else verb
    lemmas = {joint.word(index) for index in (verb, *joint.children(verb, _PREDICATIVE))}
    if lemmas & {"unrelated", "engaged"}:
        return Doubt.DENIED if "unrelated" in lemmas else Doubt.SUPPOSED
    clauses = [verb, *joint.children(verb, ("xcomp", "ccomp"))]
    mutual = (c for c in clauses if joint.lemma(c) in cues.MUTUAL or joint.has(c, cues.MUTUAL, _PREDICATIVE))
    return next((found for clause in mutual if (found := _of_predicate(joint, clause))), None)


def _carriers(joint: Joint) -> list[int]:
    """The predicates on which the link depends."""
    verbs = [index for index in joint.path if joint.is_verb(index) and _carries(joint, index)]
    top = joint.top
    if not joint.is_verb(top) and not (joint.is_name(top) and top in joint.ends) and joint.dep(top) in _PREDICATIVE:
        verbs.append(joint.head(top))  # "could become its chief executive"
    if _is_inverted_subject(joint, top):
        verbs.append(joint.head(top))
    return verbs


def _is_inverted_subject(joint: Joint, top: int) -> bool:
    """In "Is Tom the son of Ada?" the parser often hangs the predicate on the subject, as if it were an aside."""
    verb = joint.head(top)
    return (
        joint.dep(top) in SUBJECTS | {"attr"}
        and joint.lemma(verb) == "be"
        and verb < top
        and not any(child > top and joint.dep(child) != "punct" for child in joint.children(verb))
    )


def _carries(joint: Joint, verb: int) -> bool:
    if verb in joint.ends and joint.is_name(verb):
        return False
    below = joint.below(verb)
    for step in below:
        if joint.dep(step) in _ASIDES and not joint.has(step, ("to",), ("aux",)) and not _only_names(joint, step, verb):
            return False  # "Born in Lyon, she never saw Paris"
        if joint.dep(step) == "conj" and not _shares_auxiliaries(joint, step):
            return False
        if joint.lemma(step) == "as" and step < verb:
            return False  # "As mayor, she would not say"
        if joint.dep(step) == "xcomp" and _presupposes(joint, step):
            return False  # "hopes to remain mayor"
    # "Acme will not sell, said spokesman Tom Reed": the clause only supplies a name.
    return not (
        verb != joint.top
        and joint.dep(verb) in ("ccomp", "advcl", "parataxis", "conj")
        and all(joint.dep(step) in SUBJECTS for step in below)
    )


def _only_names(joint: Joint, aside: int, verb: int) -> bool:
    """In "Had Ada stayed, she would have joined Acme" the aside gives the name, and the main verb the link."""
    return any(joint.dep(step) in SUBJECTS for step in joint.below(aside)) and any(
        joint.dep(step) in ("dobj", "prep", "attr") for step in joint.below(verb)
    )


def _shares_auxiliaries(joint: Joint, verb: int) -> bool:
    """ "Was not born or raised in", unlike "did not stay, and moved to"."""
    first = joint.head(verb)
    return (
        joint.parse.tokens[verb].tag == joint.parse.tokens[first].tag
        and not joint.children(verb, SUBJECTS | {"aux", "auxpass"})
        and not joint.has(first, ("but", "yet"), ("cc",))
        and not (is_negated(joint, first) and joint.has(first, ("and",), ("cc",)))
    )


def _of_predicate(joint: Joint, verb: int) -> Doubt | None:
    if is_negated(joint, verb) and not is_corrected(joint, verb) and not _presupposes(joint, verb):
        return Doubt.DENIED
    if is_mistaken(joint, verb) or joint.has(verb, cues.ALMOST, ("advmod",)):
        return Doubt.DENIED
    # The parser may hang the "at Acme" of "a job at Acme" on the verb.
    objects = [
        noun
        for noun in joint.children(verb, ("dobj",))
        if noun not in joint.ends and (noun in joint.path or noun + 1 in joint.below(verb))
    ]
    if objects and joint.lemma(verb) in cues.DENYING_AN_OBJECT:
        return Doubt.DENIED
    if _gives_up(joint, verb) and (objects or any(joint.dep(step) == "dobj" for step in joint.below(verb))):
        return Doubt.DENIED
    if joint.lemma(verb) in ("abandon", "drop", "scrap", "cancel") and any(
        joint.lemma(o) in cues.DEALS for o in objects
    ):
        return Doubt.DENIED
    if joint.lemma(verb) in ("reject", "refuse") and any(joint.dep(step) == "agent" for step in joint.below(verb)):
        return Doubt.DENIED
    if objects and joint.lemma(verb) in ("consider", "seek", "want", "offer", "plan", "propose"):
        return Doubt.SUPPOSED
    if _presupposes(joint, verb):
        return None
    return Doubt.SUPPOSED if is_unreal(joint, verb) else _of_governors(joint, verb)


def _gives_up(joint: Joint, verb: int) -> bool:
    return any((joint.lemma(verb), joint.word(child)) in cues.GIVING_UP for child in joint.children(verb))


def _presupposes(joint: Joint, verb: int) -> bool:
    """Whoever will resign as mayor, or won't be replaced as mayor, is the mayor."""
    lemma = joint.lemma(verb)
    if lemma in cues.REMOVING:
        return all(joint.dep(step) != "nsubj" for step in joint.below(verb))
    purposes = [step for step in joint.below(verb) if joint.is_verb(step) or joint.lemma(step) in ("for", "to")]
    return (lemma in cues.PRESUPPOSING or (lemma == "stand" and joint.has(verb, ("down",)))) and not purposes


def _of_governors(joint: Joint, clause: int) -> Doubt | None:
    """Climb from a clause through all that it completes: "denied reports that she planned to join"."""
    while True:
        governor, dep = joint.head(clause), joint.dep(clause)
        infinitive = joint.has(clause, ("to",), ("aux",))
        if dep == "conj" and _shares_auxiliaries(joint, clause):
            return _of_predicate(joint, governor)
        if dep == "acl" and not infinitive and not joint.children(clause, SUBJECTS):
            return None  # "a firm based in Lyon" is taken for granted
        if dep not in _COMPLEMENTS and not (infinitive and dep in ("advcl", "relcl")) and not _completes(joint, clause):
            return None
        if dep == "pcomp":
            if joint.lemma(governor) == "without" or joint.word(governor - 1) in ("instead", "rather", "far"):
                return Doubt.DENIED
            if joint.lemma(governor) == "against" and joint.lemma(joint.head(governor)) in ("decide", "opt"):
                return Doubt.DENIED
            if joint.lemma(governor) not in ("of", "about", "on", "from", "to", "in"):
                return None
            governor = joint.head(governor)
        if found := _of_governor(joint, governor, clause, infinitive or dep in ("pcomp", "xcomp")):
            return found
        if not joint.is_verb(governor):
            if joint.lemma(governor) in cues.SAYINGS and _is_dismissed(joint, governor):
                return Doubt.DENIED
            if joint.dep(governor) not in _PREDICATIVE:
                return None
            if is_negated(joint, joint.head(governor)) and joint.lemma(governor) not in cues.TAKING_FOR_GRANTED:
                return Doubt.DENIED
            return None
        clause = governor


def _completes(joint: Joint, clause: int) -> bool:
    """The parser often takes the clause of "the rumour that..." for a relative or an apposition."""
    governor = joint.lemma(joint.head(clause))
    return (
        joint.dep(clause) in ("relcl", "appos")
        and governor in cues.SAYINGS | cues.SUPPOSING
        and joint.has(clause, ("that",))
    )


def _of_governor(joint: Joint, governor: int, clause: int, nonfinite: bool) -> Doubt | None:
    if clause < governor and joint.dep(clause) == "ccomp" and not joint.has(clause, ("that",), ("mark",)):
        return None  # two sentences joined by a semicolon, or a quotation and its speaker
    predicates = [governor, *joint.children(governor, _PREDICATIVE)] if joint.lemma(governor) == "be" else [governor]
    lemmas = {joint.lemma(index) for index in predicates if not joint.is_name(index)}
    if is_negated(joint, governor) or any(joint.has(index, ("no",), ("det",)) for index in predicates):
        granted = lemmas & (cues.TAKING_FOR_GRANTED | {"doubt", "secret", "surprise", "coincidence", "dispute"})
        asks_how = joint.has(clause, ("why", "when", "where", "how"))
        return None if granted or asks_how else Doubt.DENIED
    if lemmas & cues.DENYING or is_mistaken(joint, governor):
        return Doubt.DENIED
    if nonfinite and (joint.has(governor, ("yet",)) or _gives_up(joint, governor)):
        return Doubt.DENIED
    if lemmas & cues.SUPPOSING and (nonfinite or not lemmas & {"agree", "consider", "set", "talk"}):
        return None if _was_fulfilled(joint, governor) else Doubt.SUPPOSED
    if joint.word(governor + 1) == "it" and joint.has(governor, ("rumor", "rumour"), SUBJECTS):
        return Doubt.SUPPOSED
    if joint.dep(clause) == "pcomp" and "think" in lemmas:
        return Doubt.SUPPOSED
    if nonfinite and (lemmas & cues.ASKING or _is_bound_to(joint, governor, clause)):
        return Doubt.SUPPOSED
    return Doubt.SUPPOSED if joint.is_verb(governor) and is_unreal(joint, governor) else None


def _was_fulfilled(joint: Joint, governor: int) -> bool:
    """ "Is considered to be" and "was set up to" look like plans and aren't."""
    lemma = joint.lemma(governor)
    return (lemma == "consider" and bool(joint.children(governor, ("auxpass",)))) or joint.has(
        governor, ("up",), ("prt",)
    )


def _is_bound_to(joint: Joint, governor: int, clause: int) -> bool:
    """ "Is to join", "is going to join"."""
    adjacent = joint.word(governor + 1) == "to" and joint.dep(clause) == "xcomp"
    return adjacent and (joint.lemma(governor) == "be" or joint.word(governor) == "going")


def _is_dismissed(joint: Joint, saying: int) -> bool:
    """ "Denied reports that", "contrary to reports that", "reports that ... are false"."""
    governor = joint.head(saying)
    if joint.dep(saying) == "pobj":
        return joint.lemma(governor) == "despite" or joint.lemma(joint.head(governor)) == "contrary"
    verdicts = {joint.lemma(index) for index in (governor, *joint.children(governor, _PREDICATIVE))}
    if is_negated(joint, governor):
        return bool(verdicts & {"true", "correct", "accurate", "confirm"})
    return bool(verdicts & cues.DISMISSING) or joint.has(saying, cues.DENYING, ("amod",))
