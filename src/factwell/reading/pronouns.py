"""Make "he" and "she" agree with whom they stand for. The network leans too much on who the text is about."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from factwell.reading.antecedents import plain_words
from factwell.records import Referent

Choices = list[tuple[int, float]]
"""Indices with their probabilities, the likeliest first."""

PRONOUNS = dict.fromkeys(("he", "him", "his", "himself"), "he") | dict.fromkeys(("she", "her", "herself"), "she")
GIVEN_NAMES = Path(__file__).parent / "given_names.txt"

# Odds, not bans, and only where somebody else fits or the text agrees: a name doesn't settle anyone's pronoun.
_DISAGREEMENT, _AGREEMENT = 0.005, 2.0
_SURE = 0.9
_OBJECTS = ("him", "her")
"""These teach nothing of anyone: in "Leonie succeeded him" the network may take him for her."""
_UNNAMED = 0.05
"""The least odds that a pronoun which nobody fits means someone whom the text never names."""


@cache
def _usual_pronouns() -> dict[str, str]:
    return dict(line.split() for line in GIVEN_NAMES.read_text(encoding="utf-8").splitlines()[1:])


def agree(texts: Sequence[str], meanings: Sequence[Choices], referents: Sequence[Referent]) -> list[Choices]:
    """Reweigh each pronoun's referents by their given names, or by the pronoun that the text has used of them."""
    usual = _usual_pronouns()
    known = [usual.get(plain_words(each.name)[0]) if each.type == "PER" else None for each in referents]
    used: set[int] = set()
    agreed = []
    for text, choices in zip(texts, meanings, strict=True):
        pronoun = PRONOUNS.get(text.lower())
        if not (pronoun and choices):
            agreed.append(choices)
            continue
        fits = any(known[referent] in (None, pronoun) for referent, _ in choices if referents[referent].type == "PER")
        if fits or choices[0][0] in used:
            factors = {None: 1.0, pronoun: _AGREEMENT}
            odds = [(referent, chance * factors.get(known[referent], _DISAGREEMENT)) for referent, chance in choices]
            nobody = max(1 - sum(chance for _, chance in choices), 0 if fits else _UNNAMED)
            total = nobody + sum(weight for _, weight in odds)
            choices = sorted(((referent, weight / total) for referent, weight in odds), key=lambda choice: -choice[1])
            likeliest, chance = choices[0]
            if chance >= _SURE and known[likeliest] in (None, pronoun) and text.lower() not in _OBJECTS:
                known[likeliest] = pronoun
                used.add(likeliest)
        agreed.append(choices)
    return agreed
