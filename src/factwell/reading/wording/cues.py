"""Lemmas that deny, suppose, or take something for granted."""

from factwell.reading.wording.joint import lexicon

NOT = lexicon("not n't never neither nor nowhere")
NOBODY = lexicon("no neither none nobody nothing")
STILL_SO_AFTER_NOT = lexicon("only just merely simply always")
TIMES = lexicon("time point stage means way circumstance")
WRONGLY = lexicon("falsely wrongly wrongfully mistakenly erroneously incorrectly inaccurately")
ALMOST = lexicon("almost nearly")
DENYING = lexicon(
    "deny refute rebut dispute disprove debunk reject refuse decline fail retract disavow pretend lie "
    "prevent bar ban block forbid unable false untrue wrong incorrect unfounded baseless groundless inaccurate "
    "myth hoax misconception denial refusal failure"
)
DENYING_AN_OBJECT = lexicon("deny refute rebut dispute disprove debunk reject refuse decline disavow")
DEALS = lexicon("takeover acquisition purchase merger bid move plan offer")
GIVING_UP = frozenset({("turn", "down"), ("rule", "out"), ("call", "off")})
"""A verb and its particle."""
DISMISSING = DENYING | lexicon("dismiss contradict contrary quash")
SAYINGS = lexicon("report claim story suggestion allegation assertion belief idea notion statement accusation")
SUPPOSING = lexicon(
    "hope plan intend want wish aim seek try attempt expect propose threaten promise pledge vow offer agree "
    "consider contemplate imagine suppose assume dream wonder doubt speculate predict forecast guess "
    "rumor rumour tip poise slate schedule set due about apply prepare urge nominate "
    "possible likely unlikely unclear uncertain doubtful unconfirmed "
    "speculation possibility prospect chance proposal intention bid talk ambition favourite favorite"
)
KILLINGS = lexicon("assassination execution murder killing")
INTENDING = lexicon("attempt plot threat demand urge advocate survive escape")
ASKING = lexicon("ask invite")
TAKING_FOR_GRANTED = lexicon("know realise realize regret mention reveal disclose forget notice tell aware hide deny")
PERHAPS = lexicon("perhaps maybe possibly potentially supposedly purportedly hypothetically conceivably")
MODALS = lexicon("will 'll shall would 'd could might may should must wo")
IN_HINDSIGHT = lexicon("later eventually subsequently ultimately then again go")
IF = lexicon("if whether unless provided providing assuming supposing lest")
PRESUPPOSING = lexicon("resign retire step leave quit remain continue stay keep retain return divorce relinquish")
REMOVING = lexicon("replace succeed fire sack dismiss oust remove")
NOT_YET = lexicon(
    "prospective potential possible rumored rumoured aspiring incoming proposed planned "
    "presumptive likely expected intended hypothetical"
)
NOT_YET_AFTER_A_HYPHEN = lexicon("elect designate")
SEEKING = lexicon("candidate nominee candidacy nomination contender applicant run apply bid campaign vie audition")
BETROTHED = lexicon("fiance fiancé fiancee fiancée betrothed")
IN_COURT = lexicon("guilty plead plea charge count trial indictment sentence acquit")
MUTUAL = lexicon("marry married wed related sibling brother sister twin cousin husband wife spouse relative merge")
PENDING = frozenset(
    {("engaged", "to"), ("apply", "to"), ("apply", "for"), ("bid", "for"), ("tip", "as"), ("tout", "as")}
    | {("nominate", "as"), ("nominate", "for"), ("shortlist", "for"), ("interview", "for"), ("offer", "for")}
)
"""A word and its preposition."""
