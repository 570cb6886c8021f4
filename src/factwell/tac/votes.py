"""Voting features of pooled responses. None depends on a system's name, so they carry over to unseen systems."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import log1p
from statistics import fmean

import numpy as np

from factwell.forest import Floats
from factwell.tac.candidates import Candidate, group
from factwell.tac.consensus import log_odds
from factwell.tac.fillers import MAX_COMPARED, SHAPE_FEATURES, alike_answers, contains, shape
from factwell.tac.provenance import Passage
from factwell.tac.relations import routes
from factwell.tac.slots import SLOTS
from factwell.validation.voting import credibility

# Each feature, and which way more of it may move the probability: up (1), down (-1) or either (0). Habits that merely
# betray the system, such as the length of its passages, are left out: they mislead on another year's systems. So is a
# team's bare credibility, by which trees would know it; that acts through `trust` and the weights.
_SOURCE = {"confidence_rank": 1, "trust": 1, "own_answers": -1}
_ANSWER = {"votes": 1, "weight": 1, "best_trust": 1, "second_trust": 1, "documents": 1, "consensus": 1}
_RIVALS = {"lead": 1, "share": 1, "rivals": -1, "asked_weight": 0}
_ALIKE = {"loose_weight": 1, "fuller_weight": -1, "vaguer_weight": 0, "alike_lead": 0}
_OTHER_SLOTS = {"kin_weight": 1, "other_slots": 0, "clash": -1}
_RESPONSE = {"spelling_share": 1, "spelling_weight": 1, "same_mention": 1, "same_passage": 1, "same_document": 1}
_DOCUMENT = {"document_weight": 1, "document_best": 1, "document_share": 1, "news": 1}
_CONTEXT = {"subject_agreement": 0, "commonness": 0, "common_agreement": 1, "single": 0}
DIRECTIONS = _SOURCE | _ANSWER | _RIVALS | _ALIKE | _OTHER_SLOTS | _RESPONSE | _DOCUMENT | _CONTEXT
VOTING_FEATURES = (*DIRECTIONS, *SHAPE_FEATURES)

_Answer = tuple[str, str, str]


def _answer(candidate: Candidate) -> _Answer:
    return (*candidate.question, candidate.answer)


def _document(candidate: Candidate) -> str:
    return candidate.response.passages[0].document


def _overlaps(ours: Iterable[Passage], theirs: Sequence[Passage]) -> bool:
    return any(a.overlap(b) for a in ours for b in theirs)


def _standard(rates: Iterable[float]) -> float:
    """The mean of the better half: a unit that depends neither on one outstanding system nor on the hopeless ones."""
    ordered = sorted(rates, reverse=True)
    return fmean(ordered[: (len(ordered) + 1) // 2])


class Ballot:
    """Who voted for what, and how far each vote can be trusted."""

    def __init__(self, candidates: Sequence[Candidate]) -> None:
        self._candidates = candidates
        self._answers = group(candidates, _answer)
        self._teams = {answer: {candidates[i].team for i in rows} for answer, rows in self._answers.items()}
        raw = credibility((team, answer) for answer, teams in self._teams.items() for team in sorted(teams))
        self._credibility = {team: value / _standard(raw.values()) for team, value in raw.items()}
        self._weigh_votes()

        self._weight = {answer: self._sum(rows) for answer, rows in self._answers.items()}
        answers = sorted(self._teams)
        odds = log_odds([slot for _, slot, _ in answers], [self._teams[answer] for answer in answers])
        self._consensus = dict(zip(answers, np.arcsinh(odds).tolist(), strict=True))
        self._documents = group(candidates, lambda c: (c.subject, _document(c)))
        self._own = Counter((c.run, c.question) for c in candidates)
        self._rivals: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
        self._slots: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
        self._subjects: dict[tuple[str, str], list[int]] = defaultdict(list)
        for (subject, slot, answer), weight in self._weight.items():
            self._rivals[subject, slot][answer] = self._slots[subject, answer][slot] = weight
            self._subjects[slot, answer].append(len(self._teams[subject, slot, answer]) > 1)

    def _weigh_votes(self) -> None:
        """A vote's trust is how often credible others back its run's answers in this slot, and at this confidence."""
        candidates = self._candidates
        backed = np.array(
            [min(sum(self._credibility[t] for t in sorted(self._teams[_answer(c)] - {c.team})), 1) for c in candidates]
        )
        self._backed = backed
        self._rank, in_slot, self._trust = np.zeros((3, len(candidates)))
        runs = group(candidates, lambda c: c.run)
        standard = _standard((backed[rows].sum() + 1) / (len(rows) + 4) for rows in runs.values())
        for rows in runs.values():
            ordered = sorted(candidates[i].response.confidence for i in rows)
            for i in rows:
                confidence = candidates[i].response.confidence
                self._rank[i] = (bisect_left(ordered, confidence) + bisect_right(ordered, confidence)) / 2 / len(rows)
            mean = (backed[rows].sum() + 1) / (len(rows) + 4)
            centred = self._rank[rows] - 0.5
            slope = max(centred @ backed[rows] / (centred @ centred + 2), 0)
            in_slot[rows], self._trust[rows] = mean, slope * centred
        for rows in group(candidates, lambda c: (c.run, c.response.slot)).values():
            in_slot[rows] = (backed[rows].sum() + 8 * in_slot[rows[0]]) / (len(rows) + 8)
        self._trust = ((self._trust + in_slot) / standard).clip(0.01, None)

    def _votes(self, rows: Iterable[int]) -> list[float]:
        """Each team's most trusted vote among these, the highest first."""
        best: dict[str, float] = {}
        for i in rows:
            team = self._candidates[i].team
            best[team] = max(best.get(team, 0), self._trust[i])
        return sorted(best.values(), reverse=True)

    def _sum(self, rows: Iterable[int]) -> float:
        return sum(self._votes(rows))

    def features(self) -> Floats:
        """A row of VOTING_FEATURES for each candidate."""
        table = np.zeros((len(self._candidates), len(VOTING_FEATURES)))
        agreement = {
            subject: float(self._backed[rows] @ self._trust[rows] / self._trust[rows].sum())
            for subject, rows in group(self._candidates, lambda c: c.subject).items()
        }
        usual = fmean(agreement.values()) or 1
        cited = {place: self._sum(rows) for place, rows in self._documents.items()}
        most_cited: dict[str, float] = defaultdict(float)
        for (subject, _), weight in cited.items():
            most_cited[subject] = max(most_cited[subject], weight)

        for (subject, slot), rows in group(self._candidates, lambda c: c.question).items():
            for answer, shared in self._answer_features(subject, slot, self._sum(rows)):
                others = self._subjects[slot, answer]
                own = len(self._teams[subject, slot, answer]) > 1
                commonness = (len(others) - 1) / len(agreement), (sum(others) - own + 0.3) / len(others)
                context = (agreement[subject] / usual, *commonness, SLOTS[slot].single)
                for i in self._answers[subject, slot, answer]:
                    candidate = self._candidates[i]
                    table[i] = (
                        self._rank[i],
                        self._trust[i],
                        log1p(self._own[candidate.run, candidate.question]),
                        *shared,
                        *self._response_features(candidate),
                        *self._document_features(candidate, cited[subject, _document(candidate)], most_cited[subject]),
                        *context,
                        *shape(slot, candidate.response.filler),
                    )
        return table

    def _answer_features(self, subject: str, slot: str, asked: float) -> Iterator[tuple[str, tuple[float, ...]]]:
        rivals = self._rivals[subject, slot]
        first, second, *_ = [*sorted(rivals.values(), reverse=True), 0]
        neighbours, total = alike_answers(slot, rivals), sum(rivals.values())
        for answer, weight in rivals.items():
            rows, near = self._answers[subject, slot, answer], neighbours[answer]
            votes = [*self._votes(rows), 0]
            elsewhere = {other: w for other, w in self._slots[subject, answer].items() if other != slot}
            kin = [w for other, w in elsewhere.items() if _supports(other, slot)]
            clashing = [w for other, w in elsewhere.items() if not _supports(other, slot)]
            own = (
                len(votes) - 1,
                weight,
                *votes[:2],
                len(set({self._candidates[i].team: _document(self._candidates[i]) for i in rows}.values())),
                self._consensus[subject, slot, answer],
                weight - (second if weight == first else first),
                weight / total,
                log1p(len(rivals)),
                asked,
            )
            around = (
                self._sum(i for other in (answer, *near) for i in self._answers[subject, slot, other]),
                max((rivals[other] for other in near if contains(slot, other, answer)), default=0),
                max((rivals[other] for other in near if contains(slot, answer, other)), default=0),
                weight / (weight + max((rivals[other] for other in near), default=0)),
                sum(sorted(kin)),
                len(elsewhere),
                max(clashing, default=0) / weight,
            )
            yield answer, (*own, *around)

    def _response_features(self, candidate: Candidate) -> tuple[float, ...]:
        """How far the others who give this answer also spell it, and cite it, this way."""
        response = candidate.response
        peers = {i: self._candidates[i] for i in self._answers[_answer(candidate)][:MAX_COMPARED]}
        spelled = self._sum(i for i, peer in peers.items() if peer.response.filler == response.filler)
        others = {i: peer.response for i, peer in peers.items() if peer.team != candidate.team}
        mention = response.filler_provenance[:1]
        return (
            spelled / self._weight[_answer(candidate)],
            spelled,
            self._sum(i for i, other in others.items() if _overlaps(mention, other.filler_provenance)),
            self._sum(i for i, other in others.items() if _overlaps(response.provenance, other.provenance)),
            self._sum(i for i in others if _document(peers[i]) == _document(candidate)),
        )

    def _document_features(self, candidate: Candidate, cited: float, most_cited: float) -> tuple[float, ...]:
        """A document that yields other agreed answers is likely about the right entity, and not a namesake."""
        document = _document(candidate)
        beside = (self._candidates[i] for i in self._documents[candidate.subject, document][:MAX_COMPARED])
        return (
            cited,
            max((self._weight[_answer(other)] for other in beside if other.answer != candidate.answer), default=0),
            cited / most_cited,
            "_ENG_" in document or "_NW_" in document,
        )


def backing(votes: Floats) -> Floats:
    """Which of one answer's lines to cite, from their features: a trusted run's, spelled and placed as others have it.

    The classifier alone does little better than chance at this, as it learns mostly what parts one answer from another.
    """
    return votes[:, [VOTING_FEATURES.index(name) for name in ("trust", "spelling_share", "same_mention")]].sum(axis=1)


def _supports(first: str, second: str) -> bool:
    """Whether one filler in both slots is natural (born and died in Lyon), not a confusion (parent and child)."""
    ours, theirs = routes()[first], routes()[second]
    if ours.relation is theirs.relation:
        return False
    if SLOTS[first].fillers == SLOTS[second].fillers == ("PER",) and SLOTS[first].subject == "PER":
        return False
    if ours.level and theirs.level:
        return ours.level == theirs.level
    return not (ours.relation.value or theirs.relation.value)
