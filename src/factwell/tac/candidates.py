"""The responses of several runs, pooled for validation."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from factwell.errors import FactwellError, InputError
from factwell.tac.fillers import answer_key
from factwell.tac.ids import parent_id
from factwell.tac.responses import Response, read_run

_CANDIDATE_ID = re.compile(r"((.+)_\d+)_\d+")
_Key = TypeVar("_Key", bound=Hashable)


@dataclass(frozen=True, slots=True)
class Candidate:
    id: str
    run: str
    team: str
    """A team's runs share most of their answers, so together they have one vote."""
    response: Response
    subject: str
    """Whom it is about: the query, or at hop 1 the query and its answer, however a run spelled or cited that."""
    answer: str

    @property
    def question(self) -> tuple[str, str]:
        return self.subject, self.response.slot


def group(candidates: Sequence[Candidate], key: Callable[[Candidate], _Key]) -> dict[_Key, list[int]]:
    """The positions of the candidates that share each key."""
    groups: dict[_Key, list[int]] = defaultdict(list)
    for position, candidate in enumerate(candidates):
        groups[key(candidate)].append(position)
    return dict(groups)


def read_candidates(paths: Iterable[str | Path]) -> list[Candidate]:
    responses: list[Response] = []
    first: tuple[Path, Response] | None = None
    for path in {Path(path).resolve(): Path(path) for path in paths}.values():
        run = [response for response in read_run(path) if not response.nil]
        first = first or ((path, run[0]) if run else None)
        if first and run and run[0].layout is not first[1].layout:
            raise InputError(path, f"its layout differs from that of {first[0]}; give runs of one evaluation")
        responses += run
    if not responses:
        raise FactwellError("the runs hold no answers")
    return pool(responses)


def pool(responses: Iterable[Response]) -> list[Candidate]:
    """Candidates in input order. Where column 3 is a plain run id, a candidate's id is that and a serial number."""
    responses = [response for response in responses if not response.nil]
    uses = Counter(response.run for response in set(responses))
    subjects = {
        response.child: f"{response.query}:{answer_key(response.slot, response.filler)}"
        for response in responses
        if parent_id(response.query) is None
    }
    serials: Counter[str] = Counter()
    candidates: dict[str, Candidate] = {}
    for response in responses:
        if uses[response.run] == 1 and (match := _CANDIDATE_ID.fullmatch(response.run)):
            name, run, team = response.run, match[1], match[2]
        else:
            serials[response.run] += 1
            name, run, team = f"{response.run}_{serials[response.run]}", response.run, response.run
        subject, answer = subjects.get(response.query, response.query), answer_key(response.slot, response.filler)
        candidate = Candidate(name, run, team, response, subject, answer)
        if candidates.setdefault(name, candidate) != candidate:
            raise FactwellError(f"two different responses have the candidate id {name!r}")
    return list(candidates.values())
