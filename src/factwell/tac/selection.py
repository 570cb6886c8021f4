"""From a probability for each candidate to one run."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from factwell.forest import Floats
from factwell.tac.candidates import Candidate, group
from factwell.tac.fillers import alike_answers
from factwell.tac.ids import parent_id
from factwell.tac.provenance import MAX_CHARACTERS
from factwell.tac.relations import filler_kind
from factwell.tac.responses import Layout, Response
from factwell.tac.slots import SLOTS


def select(candidates: Sequence[Candidate], chances: Floats, backing: Floats, threshold: float) -> dict[int, float]:
    """The positions of the lines to keep, each parent before its children, with the probability of their answers."""
    merit, worth = np.zeros(len(candidates)), chances * backing * [_brevity(c.response) for c in candidates]
    for rows in group(candidates, lambda c: (c.question, c.answer)).values():
        merit[rows] = chances[rows].max()
    lines: dict[str | None, list[int]] = defaultdict(list)
    for i in np.flatnonzero(merit >= threshold).tolist():
        query = candidates[i].response.query
        lines[query if parent_id(query) else None].append(i)
    parents = lines.pop(None, [])

    # A child goes only with its exact parent line, so of an answer's lines the one with good children is worth more.
    families = {query: _distinct(candidates, rows, merit, worth) for query, rows in lines.items()}
    family = {i: families.get(candidates[i].response.child, []) if families else [] for i in parents}
    for i, children in family.items():
        worth[i] *= 1 + merit[children].sum()
    return {j: float(merit[j]) for i in _distinct(candidates, parents, merit, worth) for j in (i, *family[i])}


def _brevity(response: Response) -> float:
    """Since 2014 provenance has a limit, and assessors ignore what is far past it."""
    excess = max(passage.length for passage in response.passages) / MAX_CHARACTERS
    return 1 if response.layout is Layout.SF2013 or excess <= 1 else 0.95 * min(2 / excess, 1)


def _distinct(candidates: Sequence[Candidate], rows: list[int], merit: Floats, worth: Floats) -> list[int]:
    """Answers by falling merit, passing over any that repeats a better one. Each is given by its worthiest line."""
    rows = sorted(rows, key=lambda i: (-merit[i], candidates[i].answer, candidates[i].id))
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
                kept.append(max(own, key=lambda i: worth[i]))
    return kept
