"""Whether a post is past, and what became of a charge."""

from factwell.reading.wording.cues import ASKING, SUPPOSING, WRONGLY
from factwell.reading.wording.joint import Joint, lexicon
from factwell.reading.wording.mood import is_negated, is_over, is_unreal
from factwell.records import Qualifier

_FORMER = lexicon("former ex ex- onetime erstwhile retired ousted deposed sacked fired previous past then")
_CURRENT = lexicon("current now present incumbent serving currently")
_FORMERLY = lexicon("formerly previously")
_LEAVING = lexicon("resign retire quit divorce")
_REMOVING = lexicon("fire sack oust depose dismiss expel remove replace")
_ENDING_PHRASES = frozenset({("step", "down"), ("step", "aside"), ("stand", "down"), ("lay", "off")})
_HOLDING = lexicon("be serve work play head lead chair run hold live marry base own coach teach employ")
_ALLEGEDLY = lexicon("alleged allegedly suspected reputed reputedly")
_URGING = SUPPOSING | ASKING | lexicon("demand insist maintain argue claim request recommend")
_VERDICTS: dict[str, Qualifier] = {
    **dict.fromkeys(lexicon("acquit acquittal exonerate clear innocent"), "acquitted"),
    **dict.fromkeys(lexicon("convict conviction guilty sentence jail imprison"), "convicted"),
    **dict.fromkeys(lexicon("charge accuse indict indictment allege allegation suspect try trial arrest"), "alleged"),
    **dict.fromkeys(lexicon("prosecute arraign count want suspicion investigate investigation"), "alleged"),
}
_UNDOING = lexicon("overturn quash vacate drop dismiss withdraw reverse throw")
_ONLY_BEFORE_A_CRIME = lexicon("try want count investigate investigation")
_BEFORE_TRIAL = lexicon("suspicion pending awaiting await remand")
_CASES = lexicon("charge conviction case count verdict indictment")


def qualifier(joint: Joint, valued: bool) -> Qualifier | None:
    """The standing that the sentence gives the link. The schema says which relations can have it."""
    if verdict := _verdict(joint):
        return verdict
    if _is_former(joint, valued):
        return "former"
    reported = joint.dep(joint.top) == "ccomp" and joint.lemma(joint.head(joint.top)) in ("allege", "suspect")
    return "alleged" if reported or any(joint.has(index, _ALLEGEDLY) for index in joint.path) else None


def _has_happened(joint: Joint, verb: int) -> bool:
    """Not denied, still to come, hoped for or demanded."""
    urged = joint.dep(verb) == "ccomp" and joint.head(verb) < verb and joint.lemma(joint.head(verb)) in _URGING
    return not (urged or is_negated(joint, verb) or is_unreal(joint, verb) or joint.has(verb, ("to",), ("aux",)))


def _is_former(joint: Joint, valued: bool) -> bool:
    verbs = [index for index in joint.inner if joint.is_verb(index)]
    if any(_has_ended(joint, verb) for verb in verbs):
        return True
    if len(joint.path) == 2 and joint.lemma(shared := joint.head(joint.top)) == "divorce":
        return _has_happened(joint, shared)  # "Ada and Tom divorced"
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
        if (
            joint.word(cue) in _FORMER | _FORMERLY
            and (joint.word(cue) != "then" or joint.dep(cue) != "advmod" or joint.word(cue + 1) == "-")
        )
        or (joint.word(cue) == "once" and joint.dep(cue) == "advmod")
        or (joint.word(cue - 2), joint.word(cue - 1), joint.word(cue)) == ("one", "-", "time")
    ]


def _has_ended(joint: Joint, verb: int) -> bool:
    lemma, tag, below = joint.lemma(verb), joint.parse.tokens[verb].tag, joint.below(verb)
    if any(joint.is_verb(step) and step not in joint.ends for step in below):
        return joint.word(verb) == "used" and joint.word(verb + 1) == "to"  # else the later verb decides
    if joint.has(verb, _FORMERLY) or is_over(joint, verb):
        return True
    auxiliaries = {joint.word(child) for child in joint.children(verb, ("aux", "auxpass"))}
    if "would" in auxiliaries or not _has_happened(joint, verb):
        return False
    if lemma in _LEAVING | _REMOVING or any(
        (lemma, joint.word(child)) in _ENDING_PHRASES for child in joint.children(verb)
    ):
        onward = any(joint.word(step) in ("to", "for") for step in below)  # "retired to Oslo"
        # Whoever fired Tom as chairman is no former chairman.
        remover = lemma in _REMOVING and {joint.dep(step) for step in below} == {"nsubj", "prep"}
        return not onward and not remover and (tag != "VBG" or not auxiliaries)
    if lemma == "leave":
        return any(joint.dep(step) == "dobj" for step in below)
    past = tag == "VBD" or bool(auxiliaries & {"was", "were", "had"})
    if not past or lemma not in _HOLDING:
        return False
    return (
        (lemma == "serve" and not joint.has(verb, ("since",))) or joint.has(verb, ("once",)) or _has_an_end(joint, verb)
    )


def _has_an_end(joint: Joint, verb: int) -> bool:
    """ "Until 2004", "from 1990 to 1995", "between 1990 and 1995"."""
    opening = min((child for child in joint.children(verb, ("prep",)) if child < verb), default=verb)
    for index in range(opening, len(joint.parse.tokens)):
        word = joint.word(index)
        if word in ("until", "till"):
            return True
        if word in ("to", "through", "-", "–", "and") and _is_year(joint, index - 1):
            return any(_is_year(joint, later) for later in range(index + 1, index + 6))
        if index > verb and joint.parse.tokens[index].pos == "VERB":
            break
    return False


def _is_year(joint: Joint, index: int) -> bool:
    return joint.word(index).isdecimal() and len(joint.word(index)) == 4


def _verdict(joint: Joint) -> Qualifier | None:
    """The cue nearest the crime decides, unless the sentence goes on to tell how the case ended."""
    near = [step for index in reversed(joint.inner) for step in (index, *joint.children(index, ("acomp", "oprd")))]
    # "Dropped the fraud charges against her": the verb stands above the path.
    near[:0] = [
        joint.head(i) for i in joint.path if joint.lemma(i) in _CASES and joint.lemma(joint.head(i)) in _UNDOING
    ]
    if joint.top == joint.path[0] and joint.dep(joint.top) == "dobj" and len(joint.path) > 2:
        near.append(joint.head(joint.top))  # the parser may hang the "of fraud" of "acquitted her of fraud" on the name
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
        undone = joint.has(index, _CASES, ("dobj", "nsubjpass", "nsubj")) and _has_happened(joint, index)
        return "acquitted" if undone else None
    if lemma == "charge" and joint.lemma(index - 1) in ("in", "take"):
        return None
    if lemma in _ONLY_BEFORE_A_CRIME and not any(joint.dep(step) == "prep" for step in joint.below(index)):
        return None  # "wanted for fraud", unlike "wanted the chairman"
    verdict = _VERDICTS.get(lemma)
    if verdict is None or verdict == "alleged":
        return verdict
    if lemma in ("guilty", "innocent"):
        pleaded = any(joint.lemma(before) in ("plead", "plea") for before in range(index - 3, index + 2))
        denied = lemma == "innocent" or "not" in (joint.word(index - 1), joint.word(index - 2))
        if denied:
            protested = joint.lemma(head) == "be" and joint.lemma(joint.head(head)) in _URGING | {"say"}
            return "alleged" if pleaded or protested else "acquitted"
    if lemma in ("jail", "imprison") and any(token.text.lower() in _BEFORE_TRIAL for token in joint.parse.tokens):
        return "alleged"
    if verdict == "convicted" and joint.has(index, WRONGLY) and joint.dep(index) != "ccomp":
        return "acquitted"
    if verdict == "acquitted" and joint.is_verb(index) and not _has_happened(joint, index):
        return "alleged"
    words = (index,) if joint.lemma(head) in _UNDOING else (index, head)
    pending = any(joint.has(word, ("if", "could", "may", "might", "would", "not", "never")) for word in words)
    return "alleged" if pending else verdict
