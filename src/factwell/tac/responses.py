"""Runs: a system's responses, in the layouts of 2013, 2014 and Cold Start 2015/16."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from pathlib import Path

from factwell.errors import FactwellError
from factwell.tac.ids import child_id
from factwell.tac.provenance import Provenance, format_provenance, parse_provenance
from factwell.tac.rows import read_rows, trimmed
from factwell.tac.slots import slot_name

FILLER_TYPES = ("PER", "ORG", "GPE", "STRING")


class Layout(IntEnum):
    """Known by its number of columns."""

    SF2014 = 7
    COLD_START = 8
    SF2013 = 9

    @property
    def label(self) -> str:
        return {7: "2014", 8: "Cold Start 2015/16", 9: "2013"}[self]


@dataclass(frozen=True, slots=True)
class Response:
    query: str
    slot: str
    run: str
    """Column 3: the run's id, or in a validation input the candidate's."""
    filler: str = ""
    provenance: Provenance = ()
    filler_provenance: Provenance = ()
    confidence: float = 1.0
    layout: Layout | None = None
    """None for NIL, which says that the slot is empty."""
    filler_type: str = ""
    """Cold Start 2015/16 only."""
    subject_provenance: Provenance = ()
    """2013 only."""

    @property
    def nil(self) -> bool:
        return self.layout is None

    @property
    def passages(self) -> Provenance:
        return self.filler_provenance + self.provenance + self.subject_provenance

    @property
    def child(self) -> str:
        """The id of the hop-1 query that would follow this answer."""
        return child_id(self.query, self.filler, self.filler_provenance)

    def __str__(self) -> str:
        """Its line in a run."""
        cells = [self.query, self.slot, self.run]
        if self.layout is None:
            return "\t".join([*cells, "NIL"])
        if self.layout is Layout.SF2013:
            columns = (self.filler_provenance, self.subject_provenance, self.provenance)
            cells += [self.passages[0].document, self.filler]
            cells += [",".join(f"{p.begin}-{p.end}" for p in column) for column in columns]
        else:
            cells += [format_provenance(self.provenance), self.filler]
            cells += [self.filler_type] if self.layout is Layout.COLD_START else []
            cells += [format_provenance(self.filler_provenance)]
        return "\t".join([*cells, format_confidence(self.confidence)])


@dataclass(frozen=True, slots=True)
class Run:
    """Responses that we made. Its string is the run file."""

    responses: tuple[Response, ...]
    warnings: tuple[str, ...] = ()

    def __iter__(self) -> Iterator[Response]:
        return iter(self.responses)

    def __str__(self) -> str:
        return "".join(f"{response}\n" for response in self.responses)


def format_confidence(confidence: float) -> str:
    """The official validator refuses 0.0, and warns of exponents."""
    return f"{min(max(confidence, 0.0001), 1):.4f}"


def parse_response(cells: list[str]) -> Response:
    cells = [cell.strip(" ") for cell in trimmed(cells)]
    nil = len(cells) >= 4 and cells[3].upper() == "NIL"
    if not nil and len(cells) not in tuple(Layout):
        raise ValueError(
            f"a response has 7 (2014), 8 (Cold Start) or 9 (2013) tab-separated columns, but this has {len(cells)}"
        )
    if not cells[0] or not cells[2]:
        raise ValueError("the query id or the run id is empty")
    response = Response(cells[0], slot_name(cells[1]), cells[2])
    if nil:
        return response
    layout = Layout(len(cells))
    response = replace(response, filler=cells[4], confidence=_confidence(cells[-1]), layout=layout)
    if layout is Layout.SF2013:
        filler, subject, relation = (parse_provenance(cell, cells[3]) for cell in cells[5:8])
        response = replace(response, filler_provenance=filler, subject_provenance=subject, provenance=relation)
    else:
        filler_type = cells[5].upper() if layout is Layout.COLD_START else ""
        if layout is Layout.COLD_START and filler_type not in FILLER_TYPES:
            raise ValueError(f"the filler type is {cells[5][:40]!r}; it must be one of {', '.join(FILLER_TYPES)}")
        relation, filler = parse_provenance(cells[3]), parse_provenance(cells[-2])
        response = replace(response, provenance=relation, filler_type=filler_type, filler_provenance=filler)
    if not response.passages:
        raise ValueError("the response has no provenance; write NIL in column 4 for an empty slot")
    return response


def _confidence(cell: str) -> float:
    try:
        confidence = float(cell.replace(",", "."))
    except ValueError:
        confidence = math.nan
    if not math.isfinite(confidence):
        raise ValueError(f"the last column is the confidence, but {cell[:40]!r} is not a number")
    return confidence


def read_run(path: str | Path) -> list[Response]:
    """Every response in a file, NIL included. All must have one layout."""
    first: Layout | None = None

    def parse(cells: list[str]) -> Response:
        nonlocal first
        response = parse_response(cells)
        first = first or response.layout
        if first and response.layout and response.layout is not first:
            raise ValueError(f"this line has {response.layout.value} columns, but those above have {first.value}")
        return response

    return list(read_rows(path, parse))


def check_run_id(run_id: str) -> str:
    if not run_id or not run_id.isprintable() or " " in run_id or "#" in run_id or run_id.startswith(":"):
        raise FactwellError(f"{run_id!r} can't be a run id: it must be one word, without '#' or a leading ':'")
    return run_id
