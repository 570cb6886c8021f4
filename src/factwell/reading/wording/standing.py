"""Whether a post is past, and what became of a charge."""

from factwell.reading.wording.joint import Joint, lexicon
from factwell.records import Qualifier

_FORMER = lexicon("former ex ex- onetime erstwhile retired ousted deposed sacked fired previous then")
_CURRENT = lexicon("current now present incumbent serving currently")
_FORMERLY = lexicon("formerly previously")
_ENDING = lexicon("resign retire quit fire sack oust depose dismiss divorce expel")
_ENDING_WITH_AN_OBJECT = lexicon("leave")
_HOLDING = lexicon("be serve work play head lead chair run hold live marry base own coach teach employ")
_ALLEGEDLY = lexicon("alleged allegedly suspected reputed reputedly")
_VERDICTS: dict[str, Qualifier] = {
    **dict.fromkeys(lexicon("acquit acquittal exonerate clear innocent"), "acquitted"),
    **dict.fromkeys(lexicon("convict conviction guilty sentence jail imprison"), "convicted"),
    **dict.fromkeys(lexicon("charge accuse indict indictment allege allegation suspect try trial arrest"), "alleged"),
    **dict.fromkeys(lexicon("prosecute arraign count want"), "alleged"),
}
_UNDOING = lexicon("overturn quash vacate drop dismiss withdraw reverse")
_CASES = lexicon("charge conviction case count verdict indictment")


def qualifier(joint: Joint, valued: bool) -> Qualifier | None:
    """The standing that the sentence gives the link. The schema says which relations can have it."""
    if verdict := _verdict(joint):
        return verdict
    if _is_former(joint, valued):
        return "former"
    return "alleged" if any(joint.has(index, _ALLEGEDLY) for index in joint.path) else None


def _is_former(joint: Joint, valued: bool) -> bool:
    verbs = [index for index in joint.path[1:-1] if joint.is_verb(index)]
    if any(_has_ended(joint, verb) for verb in verbs):
        return True
    for noun in (index for index in joint.path if index not in verbs):
        # Before an entity the word may belong to another description: "her husband, former mayor Tom Reed".
        refers = noun in joint.ends and not (valued and noun == joint.path[-1]) and (verbs or joint.is_name(noun))
        for cue in _former_cues(joint, noun):
            reach = min((step for step in joint.path if cue < step < noun), default=None) if refers else noun
            if reach is not None and not any(joint.word(between) in _CURRENT for between in range(cue, reach)):
                return True
    return any(joint.word(index).startswith("ex-") for index in joint.path)


def _former_cues(joint: Joint, noun: int) -> list[int]:
    """Words such as "former" in the run of modifiers that ends at this noun, or at the name that it describes."""
    phrase = [noun]
    while joint.dep(phrase[-1]) in ("compound", "nmod"):
        phrase.append(joint.head(phrase[-1]))
    phrase += joint.children(noun, ("compound", "nmod"))
    cues = [child for index in phrase for child in joint.children(index) if child < noun]
    if joint.word(noun - 1) == "-":
        cues.append(noun - 2)
    return [
        cue
        for cue in cues
        if joint.word(cue) in _FORMER | _FORMERLY
        and (joint.word(cue) != "then" or joint.dep(cue) != "advmod" or joint.word(cue + 1) == "-")
    ]


def _has_ended(joint: Joint, verb: int) -> bool:
    lemma, tag, below = joint.lemma(verb), joint.parse.tokens[verb].tag, joint.below(verb)
    if any(joint.is_verb(step) and step not in joint.ends for step in below):
        return joint.word(verb) == "used" and joint.word(verb + 1) == "to"  # else the later verb decides
    if joint.has(verb, _FORMERLY) or any(
        joint.word(child) == "longer" and joint.word(child - 1) == "no" for child in joint.children(verb)
    ):
        return True
    auxiliaries = {joint.word(child) for child in joint.children(verb, ("aux", "auxpass"))}
    if auxiliaries & {"will", "would", "to", "may", "might", "could", "should", "must"} or joint.children(
        verb, ("neg",)
    ):
        return False
    if lemma in _ENDING or (lemma == "step" and joint.has(verb, ("down", "aside"))):
        return tag != "VBG" or not auxiliaries
    if lemma in _ENDING_WITH_AN_OBJECT:
        return any(joint.dep(step) == "dobj" for step in below)
    past = tag == "VBD" or bool(auxiliaries & {"was", "were", "had"})
    if not past or lemma not in _HOLDING:
        return False
    return (
        (lemma == "serve" and not joint.has(verb, ("since",))) or joint.has(verb, ("once",)) or _has_an_end(joint, verb)
    )


def _has_an_end(joint: Joint, verb: int) -> bool:
    """ "Until 2004", "from 1990 to 1995", "between 1990 and 1995"."""
    for index in range(verb + 1, len(joint.parse.tokens)):
        word = joint.word(index)
        if word in ("until", "till"):
            return True
        if word in ("to", "through", "-", "–", "and") and _is_year(joint, index - 1):
            return any(_is_year(joint, later) for later in range(index + 1, index + 6))
        if joint.parse.tokens[index].pos == "VERB":
            break
    return False


def _is_year(joint: Joint, index: int) -> bool:
    return joint.word(index).isdecimal() and len(joint.word(index)) == 4


def _verdict(joint: Joint) -> Qualifier | None:
    """The cue nearest the crime decides, unless the sentence goes on to tell how the case ended."""
    near = [step for index in reversed(joint.path[1:-1]) for step in (index, *joint.children(index, ("acomp", "oprd")))]
    found = [verdict for index in near if (verdict := _read(joint, index))]
    if not found:
        return None
    crime = joint.path[-1]
    later = [
        verdict
        for index in range(crime + 1, len(joint.parse.tokens))
        if index not in near and _concerns_the_same_case(joint, index) and (verdict := _read(joint, index))
    ]
    outcomes = [verdict for verdict in (*reversed(later), *found) if verdict != "alleged"]
    return outcomes[0] if outcomes else "alleged"


def _concerns_the_same_case(joint: Joint, index: int) -> bool:
    """Not where it names another crime or another person."""
    verb = index if joint.is_verb(index) else joint.head(index)
    crimes = [
        noun
        for word in joint.children(index, ("prep",))
        if joint.lemma(word) in ("of", "for")
        for noun in joint.children(word)
    ]
    others = [noun for noun in joint.children(verb, ("nsubjpass", "dobj")) if noun not in joint.path]
    return all(joint.lemma(noun) in _CASES or joint.parse.tokens[noun].pos == "PRON" for noun in crimes + others)


def _read(joint: Joint, index: int) -> Qualifier | None:
    lemma, head = joint.lemma(index), joint.head(index)
    if joint.is_name(index):
        return None
    if lemma in _UNDOING:
        return "acquitted" if joint.has(index, _CASES) else None
    verdict = _VERDICTS.get(lemma)
    if verdict is None or verdict == "alleged":
        return verdict
    if lemma in ("guilty", "innocent"):
        pleaded = any(joint.lemma(before) in ("plead", "plea") for before in range(index - 3, index + 2))
        denied = lemma == "innocent" or "not" in (joint.word(index - 1), joint.word(index - 2))
        if denied:
            return "alleged" if pleaded else "acquitted"
    pending = any(joint.has(word, ("if", "could", "may", "might", "would", "not", "never")) for word in (index, head))
    return "alleged" if pending else verdict
