import re

import pytest

from factwell.reading.syntax import parse
from factwell.reading.wording import describe, wording
from factwell.records import Argument, Claim, Span

VALUES = ("Prime Minister", "Senator")


def worded(marked, distant=False):
    """The wording between [subject] and {object}."""
    text = re.sub(r"[][{}]", "", marked)
    spans = []
    for pattern in (r"\[(.*?)\]", r"\{(.*?)\}"):
        found = re.search(pattern, marked, re.DOTALL)
        start = len(re.sub(r"[][{}]", "", marked[: found.start()]))
        spans.append(Span(start, start + len(found[1])))
    spans[0] = Span(-20, -12) if distant else spans[0]
    return wording(parse([text])[0], *spans, valued=found[1] in VALUES or found[1].islower())


DENIED = """
[Ada Vole] has never worked for {Norvik}.
[Ada Vole] doesn’t work at {Norvik}.
[ADA VOLE] DOES NOT WORK FOR {NORVIK}.
Contrary to reports, [Ada Vole] was not born in {Cairo}.
[Ada Vole] was not born in Cairo, {Egypt}.
[Ada Vole] was born in Lyon, not {Cairo}.
[Ada Vole] was born in Lyon, not in {Cairo}.
[Ada Vole] was not born in {Cairo} but in Lyon.
[Ada Vole] was not born or raised in {Cairo}.
[Ada Vole] studied at Harvard rather than {Yale}.
[Brightwater] is not a subsidiary of {Norvik}.
[Ada Vole] is not a {lawyer}.
[Ada Vole] is no relation to {Tom Reed}.
[Ada Vole] is not related to {Tom Reed}.
{Norvik} holds no stake in [Brightwater].
Neither [Ada Vole] nor Tom Reed works for {Norvik}.
Neither Ada Vole nor [Tom Reed] works for {Norvik}.
[Ada Vole] neither founded nor worked for {Norvik}.
[Ada Vole] never studied at Yale, nor at {Harvard}.
Vole did not found the firm, nor did [she] work for {Norvik}.
At no time was [Ada Vole] employed by {Norvik}.
Vole denied that [she] worked for {Norvik}.
[Ada Vole] denied working for {Norvik}.
[Ada Vole] denies being the wife of {Tom Reed}.
[Ada Vole] denied any link to {Norvik}.
Norvik denied reports that [Ada Vole] is its {chairman}.
It is not true that [Ada Vole] married {Tom Reed}.
It is false that [Ada Vole] married {Tom Reed}.
There is no evidence that [Ada Vole] lived in {Cairo}.
Reports that [Ada Vole] died in {Cairo} are false.
The claim that {Ada Vole} founded [Norvik] was rejected by the court.
The paper wrongly reported that [Ada Vole] was born in {Cairo}.
[Ada Vole] falsely claimed to be a {surgeon}.
[Ada Vole] was mistakenly described as a {surgeon}.
[Ada Vole] refused to join {Norvik}.
[Ada Vole] turned down a job at {Norvik}.
{Norvik} failed to acquire [Brightwater].
[Ada Vole] almost married {Tom Reed}.
[Ada Vole], who never attended {Yale}, is a judge.
[Ada Vole] was not charged with {fraud}.
[Ada Vole] was never convicted of {fraud}.
Nobody believes that [Ada Vole] works for {Norvik}.
[Ada Vole] has yet to join {Norvik}.
[Ada Vole] and {Tom Reed} never married.
[Ada Vole] and {Tom Reed} are not siblings.
Ben Sato, not {Ada Vole}, founded [Norvik].
Never has [Ada Vole] worked for {Norvik}.
[Ada Vole] decided against joining {Norvik}.
[Ada Vole] ruled out joining {Norvik}.
Police ruled out {cancer} as the cause of [Vole]'s death.
{Norvik} abandoned its takeover of [Brightwater].
{Norvik} called off its acquisition of [Brightwater].
[Ada Vole] lost the election for {mayor}.
"""
SUPPOSED = """
If [Ada Vole] joins {Norvik}, she could become its chief executive.
If Ada Vole joins Norvik, [she] could become its {chief executive}.
If Ada Vole joins Norvik, {she} could become [its] chief executive.
If Ada Vole joins Norvik, she could become [its] {chief executive}.
Had [Ada Vole] married {Tom Reed}, things would be different.
Should [Ada Vole] move to {Oslo}, she will need a visa.
Were [Ada Vole] to join {Norvik}, its shares would rise.
Unless {Norvik} buys [Brightwater], the plant will close.
Is [Tom Reed] the son of {Ada Vole}?
Was [Tom Reed] born in {Oslo}?
"Did [Tom Reed] work for {Norvik}?" she asked.
Reporters asked whether [Tom Reed] had worked for {Norvik}.
It is unclear whether [Tom Reed] lives in {Oslo}.
[Ada Vole] may have been born in {Cairo}.
[Ada Vole] will join {Norvik} in May.
[Ada Vole] might leave Brightwater and join {Norvik}.
[Ada Vole] will leave Brightwater to join {Norvik}.
[Ada Vole] is to become the {chairman}.
[Ada Vole] is going to marry {Tom Reed}.
[Ada Vole] hopes to study at {Yale}.
[Ada Vole] is expected to be named {president}.
[Ada Vole] is rumoured to be joining {Norvik}.
[Ada Vole] is considering a move to {Oslo}.
[Ada Vole] is likely to join {Norvik}.
[Ada Vole] dreams of becoming a {pilot}.
{Norvik} plans to acquire [Brightwater].
{Norvik} is in talks to buy [Brightwater].
Suppose [Ada Vole] were the president of {Norvik}.
Imagine that [Ada Vole] lives in {Oslo}.
Rumours that [Ada Vole] married {Tom Reed} spread quickly.
Perhaps [Ada Vole] was born in {Cairo}.
[Ada Vole] is engaged to {Tom Reed}.
[Ada Vole] is a candidate for {mayor}.
[Ada Vole] is an aspiring {actress}.
[Ada Vole] and {Tom Reed} plan to marry in June.
{Norvik} is considering buying [Brightwater].
[Ada Vole] is thinking of moving to {Oslo}.
[Ada Vole] applied to {Yale}.
Does [Samir Nadel] work for {Norvik}?
When [Ada Vole] joins {Norvik} next year, she will be paid well.
[Ada Vole] could be charged with {fraud}.
[Ada Vole] will succeed Tom Reed as {chairman}.
[Ada Vole] is the favourite to become {chairman}.
[Ada Vole] was nominated to be {ambassador}.
{Norvik} made an offer for [Brightwater].
[Ada Vole] acts as though she were the {president}.
Had [Ada Vole] stayed in Europe, she would have studied at {Yale}.
"""
ASSERTED = """
[Ada Vole] works for {Norvik}.
{Norvik} spokesman [Tom Reed] did not comment.
[Ada Vole], who works for {Norvik}, would not comment.
If it rains, {Senator} [Ada Vole] will not attend.
Will {Senator} [Ada Vole] attend?
Born in {Lyon}, [Ada Vole] never saw Paris.
[Ada Vole] was not born in Cairo but in {Lyon}.
[Ada Vole] was born in {Lyon}, not Cairo.
[Ada Vole] did not finish school and moved to {Oslo}.
[Ada Vole] not only founded but also works for {Norvik}.
[Ada Vole] did not join {Norvik} until 2004.
[Ada Vole] would later become the {chairman}.
[Ada Vole] will resign as {chairman} in May.
[Ada Vole] refused to resign as {chairman}.
[Ada Vole] no longer works for {Norvik}.
[Ada Vole] doesn't work for {Norvik} anymore.
Police said that [Ada Vole] was born in {Lyon}.
Reed did not know that [Ada Vole] worked for {Norvik}.
[Ada Vole] went on to join {Norvik}.
[Ada Vole] pleaded not guilty to {fraud}.
[Ada Vole] denied the charge of {fraud}.
[Brightwater], a firm based in {Lyon}, may close.
[Ada Vole] and {Tom Reed} did not comment.
[Will Hope] was born in {May 1950}.
{Norvik} will not sell, said spokesman [Tom Reed].
"""


@pytest.mark.parametrize("sentence", DENIED.strip().splitlines())
def test_denial(sentence):
    assert worded(sentence).negated


@pytest.mark.parametrize("sentence", SUPPOSED.strip().splitlines())
def test_supposition(sentence):
    assert worded(sentence).hypothetical


@pytest.mark.parametrize("sentence", ASSERTED.strip().splitlines())
def test_what_is_asserted_or_taken_for_granted_survives(sentence):
    found = worded(sentence)
    assert not found.negated
    assert not found.hypothetical


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Former {Prime Minister} [Ada Vole] spoke.", "former"),
        ("Former {Norvik} chairman [Ada Vole] spoke.", "former"),
        ("Former [Norvik] chairman {Ada Vole} spoke.", "former"),
        ("[Ada Vole], a former {minister}, spoke.", "former"),
        ("[Ada Vole], the ex-{minister}, spoke.", "former"),
        ("[Ada Vole] is the ex-wife of {Tom Reed}.", "former"),
        ("[Ada Vole] resigned as {chairman} on Monday.", "former"),
        ("[Ada Vole] no longer works for {Norvik}.", "former"),
        ("[Ada Vole] used to work for {Norvik}.", "former"),
        ("[Ada Vole] was the {mayor} from 1990 to 1995.", "former"),
        ("[Ada Vole] will resign as {chairman}.", None),
        ("[Her] husband, former President {Tom Reed}, spoke.", None),
        ("[Ada Vole] has served as {mayor} since 1990.", None),
        ("Former senator [Ada Vole] works for {Norvik}.", None),
        ("Former senator [Ada Vole], the {chairman}, spoke.", None),
        ("[Ada Vole] left Brightwater and joined {Norvik}.", None),
        ("[Ada Vole], a former senator, is now a {judge}.", None),
        ("[Ada Vole] was charged with {fraud}.", "alleged"),
        ("[Ada Vole] pleaded not guilty to {fraud}.", "alleged"),
        ("[Ada Vole] pleaded guilty to {fraud}.", "convicted"),
        ("[Ada Vole] was found guilty of {fraud}.", "convicted"),
        ("[Ada Vole] was found not guilty of {fraud}.", "acquitted"),
        ("[Ada Vole] was cleared of {fraud} charges.", "acquitted"),
        ("[Ada Vole] was acquitted of {murder} but convicted of fraud.", "acquitted"),
        ("[Ada Vole] was acquitted of murder but convicted of {fraud}.", "convicted"),
        ("[Ada Vole] was charged with {fraud} but was later acquitted.", "acquitted"),
        ("[Ada Vole] was convicted of {fraud}, but the conviction was overturned.", "acquitted"),
        ("[Ada Vole] was charged with {fraud} and faces ten years if convicted.", "alleged"),
        ("[Ada Vole] was charged with {fraud}, and Tom Reed was convicted.", "alleged"),
        ("A jury acquitted [Ada Vole] of {fraud}.", "acquitted"),
        ("Prosecutors dropped the {fraud} charges against [Ada Vole].", "acquitted"),
        ("The court quashed [Ada Vole]'s conviction for {fraud}.", "acquitted"),
        ("The judge threw out the {fraud} case against [Ada Vole].", "acquitted"),
        ("[Ada Vole] was wrongly convicted of {murder}.", "acquitted"),
        ("[Ada Vole]'s {fraud} conviction was not overturned.", "convicted"),
        ("[Ada Vole] was convicted of {fraud} and hopes that the conviction will be overturned.", "convicted"),
        ("[Ada Vole] was convicted of {fraud} but says she is innocent.", "convicted"),
        ("[Ada Vole] was jailed on suspicion of {fraud}.", "alleged"),
        ("[Ada Vole] was jailed pending trial on {fraud} charges.", "alleged"),
        ("[Ada Vole] is under investigation for {fraud}.", "alleged"),
        ("Prosecutors allege that [Ada Vole] worked for {Norvik}.", "alleged"),
        ("[Ada Vole] and {Tom Reed} divorced in 2010.", "former"),
        ("[Ada Vole] does not work for {Norvik} any more.", "former"),
        ("[Ada Vole] was removed as {chairman}.", "former"),
        ("[Ada Vole] stood down as {chairman}.", "former"),
        ("[Ada Vole], a one-time {senator}, spoke.", "former"),
        ("[Ada Vole], once the {mayor} of Oslo, spoke.", "former"),
        ("Until 2019, [Ada Vole] was the {chairman}.", "former"),
        ("From 1990 to 1995, [Ada Vole] worked for {Norvik}.", "former"),
        ("[Ada Vole] is in charge of {Norvik}.", None),
        ("[Ada Vole] is wanted for {murder}.", "alleged"),
        ("After leaving school, [Ada Vole] lived in {Oslo} until 1990.", "former"),
        ("[Ada Vole] retired to {Oslo}.", None),
        ("[Ada Vole] quit Brightwater for {Norvik}.", None),
        ("[Ada Vole] fired Tom Reed as {chairman}.", None),
        ("Critics demanded that [Ada Vole] resign as {chairman}.", None),
    ],
)
def test_standing(sentence, expected):
    assert worded(sentence).qualifier == expected


def test_every_member_of_a_list_has_one_pattern():
    first = worded("[Norvik] was founded by {Ada Vole}, Tom Reed and Ben Sato.")
    last = worded("[Norvik] was founded by Ada Vole, Tom Reed and {Ben Sato}.")
    assert first.pattern == last.pattern == ("<nsubjpass", "found", ">agent", "by", ">pobj")
    assert "found" in first.words


def test_clauses_are_counted():
    assert worded("[Vole] said that Reed, who lives in {Oslo}, had left.").clauses == 2


def test_a_claim_is_described_in_the_documents_offsets_even_with_one_end_elsewhere():
    text = "Ada Vole\nShe was not born in Cairo."
    she, name, cairo = Argument(9, 12, "She", 0), Argument(0, 8, "Ada Vole", 0), Argument(29, 34, "Cairo", 1)
    near, far = describe(Claim("x", "place_of_birth", s, cairo, Span(9, 35), text[9:], 0.9) for s in (she, name))
    assert near.wording.pattern[0] == "<nsubjpass"
    assert far.wording.pattern == ()
    assert near.wording.negated
    assert far.wording.negated


@pytest.mark.parametrize(
    "sentence",
    [
        "[She] was acquitted of {fraud}.",
        "[She] was convicted of {fraud}, but the conviction was overturned.",
        "[She] resigned as {chairman} on Monday.",
        "[She] no longer works for {Norvik}.",
        "[She] studied at Harvard rather than {Yale}.",
        "[She] was born in Lyon, not in {Cairo}.",
        "{Tom Reed} no longer leads [it].",
    ],
)
def test_standing_and_denial_hold_when_an_end_is_named_only_in_an_earlier_sentence(sentence):
    near, far = worded(sentence), worded(sentence, distant=True)
    assert (far.qualifier, far.negated) == (near.qualifier, near.negated) != (None, False)


@pytest.mark.parametrize(
    ("sentence", "denied"),
    [
        ("[The] founder, {Tom Reed}, did not comment.", False),
        ("[Its] spokesman, {Tom Reed}, could not be reached.", False),
        ("[Chief] executive {Maeve Tully} did not attend the meeting.", False),
        ("[Its] chairman, {Victor Ames}, will address shareholders.", False),
        ("{Tom Reed} did not say that he founded [it].", True),
        ("{Tom Reed} never worked [there].", True),
    ],
)
def test_a_subjects_role_in_an_earlier_sentences_firm_survives_denial(sentence, denied):
    found = worded(sentence, distant=True)
    assert (found.negated, found.hypothetical) == (denied, False)


def test_whoever_dismisses_something_is_not_former():
    assert worded("[Its] chairman, {Rita Oduya}, dismissed the criticism.", distant=True).qualifier is None


@pytest.mark.parametrize(
    ("sentence", "supposed"),
    [
        ("The preacher called for the {assassination} of [Tom Reed].", True),
        ("Six men were held over the attempted {assassination} of [Tom Reed].", True),
        ("[Tom Reed] survived an {assassination} attempt.", True),
        ("Riots followed the {assassination} of [Tom Reed].", False),
        ("[Tom Reed] was charged with attempted {murder}.", False),
    ],
)
def test_a_killing_that_was_only_intended_is_supposed(sentence, supposed):
    assert worded(sentence).hypothetical is supposed
