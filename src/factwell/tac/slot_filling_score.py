"""The scorer of regular slot filling, 2013 and 2014."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable

from factwell.tac.keys import STRICT, Assessment, Key, Leniency, Question
from factwell.tac.measures import Measures, Score
from factwell.tac.responses import Response
from factwell.tac.slots import SLOTS

_OUTCOMES = {"C": "correct", "R": "already_known", "X": "inexact", "W": "wrong", "I": "too_long"}


class SlotFillingScorer:
    def __init__(self, key: Key, leniency: Leniency = STRICT) -> None:
        self._key, self._leniency = key, leniency
        self._index = key.index(leniency)
        self._merged: dict[Hashable, Hashable] = {}
        # Rows that leniency makes equal name one answer, so their classes become one.
        for row in key.assessments:
            if row.correct:
                ours, best = self._class(row), self._class(self._index[key.signature(row.response, leniency)])
                if ours != best:
                    self._merged[ours] = best

        classes: dict[Question, set[tuple[str, Hashable]]] = defaultdict(set)
        for row in self._index.values():
            if row.correct:
                classes[row.response.query, row.response.slot].add((row.judgement, self._class(row)))
        self._expected: dict[Question, Counter[str]] = {}
        for question, found in classes.items():
            judgements = sorted(judgement for judgement, _ in found)
            self._expected[question] = Counter(judgements[:1] if SLOTS[question[1]].single else judgements)

    def _class(self, row: Assessment) -> Hashable:
        answer: Hashable = (row.response.query, row.response.slot, row.answer)
        while answer in self._merged:
            answer = self._merged[answer]
        return answer

    def score(self, run: Iterable[Response], slots: Collection[Question] | None = None) -> Score:
        """Score over `slots`, or like the official scorer without them, over the slots that the run names."""
        run = list(run)
        asked = set(slots) if slots is not None else {(response.query, response.slot) for response in run}
        answers = [response for response in run if not response.nil]
        scored = [response for response in answers if (response.query, response.slot) in asked]

        counts = Counter(dict.fromkeys([*_OUTCOMES.values(), "repeated", "second_values", "unassessed"], 0))
        filled: set[Question] = set()
        seen: set[Hashable] = set()
        for response in scored:
            question = response.query, response.slot
            row = self._index.get(self._key.signature(response, self._leniency))
            if question in filled and SLOTS[response.slot].single:
                counts["second_values"] += 1
            elif row is None:
                counts["unassessed"] += 1
            elif row.correct and self._class(row) in seen:
                counts["repeated"] += 1
            else:
                counts[_OUTCOMES[row.judgement]] += 1
                seen.add(self._class(row) if row.correct else None)
            filled.add(question)

        expected: Counter[str] = Counter()
        for question in asked & self._expected.keys():
            expected.update(self._expected[question])
        right, total = counts["correct"] + counts["already_known"], expected.total()
        new = Measures.of(counts["correct"], len(scored) - counts["already_known"], expected["C"])

        warnings = []
        unasked = sum(found.total() for found in self._expected.values()) - total
        if slots is None and unasked:
            warnings.append(
                f"without a slot list only the slots that the run names count, which leaves out {unasked:,} of the "
                f"key's answers; with them F1 is {Measures.of(right, len(scored), total + unasked).f1:.4f}. "
                "Give --slots or --queries."
            )
        if len(scored) < len(answers):
            warnings.append(f"{len(answers) - len(scored):,} responses are outside the slot list, and aren't scored.")
        if counts["unassessed"]:
            warnings.append(
                f"{counts['unassessed']:,} responses match no assessment, and count as wrong. "
                "A run that wasn't in the assessed pool is usually scored with --anydoc."
            )
        if counts["second_values"]:
            warnings.append(
                f"{counts['second_values']:,} responses are second values of single-valued slots. "
                "They count as wrong here; the official scorer refuses such a run."
            )
        return Score(
            "slot filling 2013/14",
            Measures.of(right, len(scored), total),
            {"expected": total, "submitted": len(scored), "right": right, **counts},
            {"diagnostic": {"new answers only": new}},
            tuple(warnings),
        )
