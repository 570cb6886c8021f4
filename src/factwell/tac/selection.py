"""From a probability for each candidate to one run."""

from collections import defaultdict
from collections.abc import Sequence

from factwell.forest import Floats
from factwell.tac.candidates import Candidate, group
from factwell.tac.fillers import alike_answers
from factwell.tac.ids import parent_id
from factwell.tac.provenance import MAX_CHARACTERS
from factwell.tac.relations import filler_kind
from factwell.tac.responses import Layout
from factwell.tac.slots import SLOTS

_OVERLONG = 0.9
"""Since 2014 assessors may pass over provenance past the limit, so a line within it is preferred to its near equal."""


def select(candidates: Sequence[Candidate], chances: Floats, threshold: float) -> list[int]:
    """The positions of the lines to keep: one for each answer, and each parent before its children."""
    hop_0 = [i for i, c in enumerate(candidates) if chances[i] >= threshold and not parent_id(c.response.query)]
    hop_1 = [i for i, c in enumerate(candidates) if chances[i] >= threshold and parent_id(c.response.query)]
    merit = {i: chances[i] * (_OVERLONG if _overlong(candidates[i]) else 1) for i in (*hop_0, *hop_1)}

    # A child goes only with its exact parent line, so of an answer's lines the one with good children is worth more.
    children: dict[str, list[int]] = defaultdict(list)
    for i in hop_1:
        children[candidates[i].response.query].append(i)
    families = {child: _distinct(candidates, rows, merit, merit) for child, rows in children.items()}
    family = {i: families.get(candidates[i].response.child, []) if families else [] for i in hop_0}
    worth = {i: merit[i] * (1 + sum(chances[j] - threshold for j in family[i])) for i in hop_0}
    return [j for i in _distinct(candidates, hop_0, merit, worth) for j in (i, *family[i])]


def _overlong(candidate: Candidate) -> bool:
    response = candidate.response
    return response.layout is not Layout.SF2013 and any(p.length > MAX_CHARACTERS for p in response.passages)


def _distinct(
    candidates: Sequence[Candidate], rows: list[int], merit: dict[int, float], worth: dict[int, float]
) -> list[int]:
    """Answers by falling merit, passing over any that repeats a better one. Each is given by its worthiest line."""
    rows = sorted(rows, key=lambda i: (-merit[i], candidates[i].id))
    kept = []
    for (_, slot), places in sorted(group([candidates[i] for i in rows], lambda c: c.question).items()):
        lines: dict[str, list[int]] = defaultdict(list)
        for place in places:
            lines[candidates[rows[place]].answer].append(rows[place])
        # Each spelling of an alternate name is an answer of its own.
        near = {} if filler_kind(slot) == "name" else alike_answers(slot, lines)
        taken: set[str] = set()
        for answer, own in lines.items():
            if taken.isdisjoint(near.get(answer, ())) and not (taken and SLOTS[slot].single):
                taken.add(answer)
                kept.append(max(own, key=worth.__getitem__))
    return kept
