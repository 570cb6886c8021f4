"""Keys: the assessors' judgements of pooled responses. Also the lists of slots to be scored."""

from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path

from factwell.errors import FactwellError, InputError
from factwell.tac.ids import parent_id
from factwell.tac.provenance import normal_form, parse_provenance
from factwell.tac.responses import Layout, Response
from factwell.tac.rows import read_rows, trimmed
from factwell.tac.slots import slot_name

JUDGEMENTS = ("C", "R", "I", "X", "W")
"""Best first: correct, correct but already known, ignored, inexact, wrong."""

Question = tuple[str, str]
"""A query and one of its slots."""


@dataclass(frozen=True, slots=True)
class Assessment:
    response: Response
    judgement: str
    answer: str | None
    """The equivalence class: equal, within a question, for fillers that name the same thing."""
    nominal: bool = False
    """The filler is a description ("his wife") of something that has a name."""

    @property
    def correct(self) -> bool:
        return self.judgement in ("C", "R")


@dataclass(frozen=True, slots=True)
class Leniency:
    """What a response needn't share with an assessment to be judged by it."""

    any_document: bool = False
    ignore_offsets: bool = False
    ignore_case: bool = False


STRICT = Leniency()


@dataclass(frozen=True, slots=True)
class Key:
    assessments: tuple[Assessment, ...]
    cold_start: bool

    def signature(self, response: Response, leniency: Leniency = STRICT) -> tuple[Hashable, ...]:
        """Equal for a response and its assessment."""
        filler = response.filler.lower() if leniency.ignore_case else response.filler
        where: Hashable
        if leniency.any_document:
            where = None
        elif leniency.ignore_offsets:
            where = frozenset(passage.document for passage in response.passages)
        elif self.cold_start:
            where = normal_form(response.provenance), normal_form(response.filler_provenance)
        elif response.layout is Layout.SF2013:
            where = response.provenance, response.filler_provenance, response.subject_provenance
        else:
            where = tuple(sorted(response.provenance)), tuple(sorted(response.filler_provenance))
        return response.query, response.slot, filler, where

    def index(self, leniency: Leniency = STRICT) -> dict[Hashable, Assessment]:
        """The best assessment for each signature."""
        index: dict[Hashable, Assessment] = {}
        for assessment in sorted(self.assessments, key=lambda a: JUDGEMENTS.index(a.judgement)):
            index.setdefault(self.signature(assessment.response, leniency), assessment)
        return index

    def check_covers(self, responses: list[Response]) -> None:
        """Refuse a run for some other evaluation, which would otherwise score a plausible zero."""
        asked = {assessment.response.query for assessment in self.assessments}
        if responses and not any(response.query in asked for response in responses):
            raise FactwellError(
                f"the key assesses none of the run's queries: it has ids such as {min(asked)!r}, "
                f"and the run such as {responses[0].query!r}"
            )


def parse_question(cell: str) -> Question:
    query, colon, slot = cell.strip().partition(":")
    if not query or not colon:
        raise ValueError(f"{cell[:60]!r} is not of the form query:slot")
    return query, slot_name(slot)


def parse_assessment(cells: list[str]) -> Assessment:
    cells = [cell.strip(" ") for cell in trimmed(cells)]
    if len(cells) not in (8, 10, 12):
        raise ValueError(
            f"an assessment has 8 (2014/15), 10 (2016) or 12 (2013) tab-separated columns, but this has {len(cells)}"
        )
    query, slot = parse_question(cells[1])
    if len(cells) == 12:
        filler, subject, relation = (parse_provenance(cell, cells[2]) for cell in cells[4:7])
        response = Response(query, slot, "key", cells[3], relation, filler, 1.0, Layout.SF2013, "", subject)
        judgement, answer = cells[10:]
    else:
        relation, filler = parse_provenance(cells[2]), parse_provenance(cells[4])
        response = Response(query, slot, "key", cells[3], relation, filler, 1.0, Layout.SF2014)
        judgement, answer = cells[5], cells[7 if len(cells) == 8 else 8]
    judgement, answer = judgement.upper(), answer.removesuffix(".0")
    if judgement not in JUDGEMENTS:
        raise ValueError(f"the judgement is {judgement[:40]!r}; it must be one of {', '.join(JUDGEMENTS)}")
    nominal = len(cells) == 10 and cells[6].upper() == "NOM" and cells[9].upper() != "NOM"
    assessment = Assessment(response, judgement, None if answer in ("0", "") else answer, nominal)
    if assessment.correct and assessment.answer is None:
        raise ValueError("a correct filler needs an equivalence class other than 0")
    return assessment


def read_key(path: str | Path) -> Key:
    assessments = tuple(read_rows(path, parse_assessment))
    if not assessments:
        raise InputError(path, "the key holds no assessments")
    cold_start = any(
        ":" in (a.answer or "") or a.response.query.startswith("CS") or parent_id(a.response.query) for a in assessments
    )
    return Key(assessments, cold_start)


def read_slot_list(path: str | Path) -> set[Question]:
    """One `query:slot` a line."""
    questions = set(read_rows(path, lambda cells: parse_question(":".join(trimmed(cells)))))
    if not questions:
        raise InputError(path, "the slot list is empty")
    return questions
