"""The Cold Start scorer of 2016."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

from factwell.tac.ids import parent_id
from factwell.tac.keys import STRICT, Assessment, Key, Leniency
from factwell.tac.measures import Measures, Score
from factwell.tac.queries import Query
from factwell.tac.responses import Response
from factwell.tac.slots import SLOTS

_HOPS = {"hop 0": (0,), "hop 1": (1,), "all": (0, 1)}
_COUNTS = ("expected", "submitted", "right", "wrong", "ignored", "unassessed", "nominal", "repeated", "wrong_parent")


@dataclass(frozen=True, slots=True)
class Cell:
    """One query at hop 0, or at hop 1 one of its answers."""

    query: str
    answer: str | None
    """The number of the hop-0 class; `0` gathers what follows parents with no class. None at hop 0."""
    counts: Counter[str]

    @property
    def hop(self) -> int:
        return int(self.answer is not None)

    @property
    def name(self) -> str:
        return self.query if self.answer is None else f"{self.query}:{self.answer}"


class ColdStartScorer:
    def __init__(self, key: Key, leniency: Leniency = STRICT, *, charge_unassessed: bool = False) -> None:
        self._key, self._leniency, self._charge = key, leniency, charge_unassessed
        self._exact = key.index()
        self._lenient = self._exact if leniency == STRICT else key.index(leniency)
        self._classes: dict[tuple[str, str | None], set[str]] = defaultdict(set)
        self._single: set[tuple[str, str | None]] = set()
        self._parent_class: dict[str, str] = {}
        self._by_cell: dict[Hashable, Assessment] = {}
        for row in sorted(key.assessments, key=lambda row: row.judgement != "C"):
            if row.answer is not None and parent_id(row.response.query) is None:
                self._parent_class.setdefault(row.response.child, row.answer.rpartition(":")[2])
        for row in sorted(key.assessments, key=lambda row: row.judgement != "C"):
            query, answer = row.response.query, None
            if parent := parent_id(query):
                path = (row.answer or "").split(":")
                query, answer = parent, path[1] if len(path) == 3 else self._parent_class.get(query, "0")
                self._by_cell.setdefault((query, answer, key.signature(row.response, leniency)[1:]), row)
            if row.answer is not None:
                self._classes[query, answer].add(row.answer)
                if SLOTS[row.response.slot].single:
                    self._single.add((query, answer))
        self._queries = {parent_id(row.response.query) or row.response.query for row in key.assessments}

    def _assess(self, response: Response) -> Assessment | None:
        exact = self._exact.get(self._key.signature(response))
        return exact or self._lenient.get(self._key.signature(response, self._leniency))

    def cells(self, run: Iterable[Response], queries: Sequence[Query] | None = None) -> list[Cell]:
        """Count within each cell of `queries`; without them, of every query in the key or the run."""
        run = [response for response in run if not response.nil]
        asked = self._queries | {parent_id(r.query) or r.query for r in run}
        asked = asked if queries is None else {query.id for query in queries}
        parents = [(r.child, self._assess(r)) for r in run if parent_id(r.query) is None]
        sound = {child for child, row in parents if row and row.correct}
        parent_class = {child: row.answer.rpartition(":")[2] for child, row in parents if row and row.answer}
        parent_class |= self._parent_class

        judged: dict[tuple[str, str | None], list[Assessment | str]] = {place: [] for place in self._classes}
        judged |= {(query, None): [] for query in asked}
        for response in run:
            parent = parent_id(response.query)
            place = (parent, parent_class.get(response.query, "0")) if parent else (response.query, None)
            row = self._assess(response)
            if row is None and self._leniency != STRICT:
                # Another mention of the parent gives another hop-1 id, though the question is the same.
                row = self._by_cell.get((*place, self._key.signature(response, self._leniency)[1:]))
            outcome = "wrong_parent" if parent and response.query not in sound else row or "unassessed"
            judged.setdefault(place, []).append(outcome)
        cells = [Cell(*place, self._count(place, rows)) for place, rows in judged.items() if place[0] in asked]
        return sorted(cells, key=lambda cell: cell.name)

    def _count(self, place: tuple[str, str | None], outcomes: list[Assessment | str]) -> Counter[str]:
        counts = Counter(outcome for outcome in outcomes if isinstance(outcome, str))
        correct = [row for row in outcomes if isinstance(row, Assessment) and row.correct]
        survivors: dict[str | None, Assessment] = {}
        # The official scorer leaves to chance which class survives in a single-valued cell. Here it is the first.
        for row in sorted(correct, key=lambda row: row.nominal):
            survivors.setdefault(None if place in self._single else row.answer, row)
        classes = len(self._classes.get(place, ()))
        counts["expected"] = min(classes, 1) if place in self._single else classes
        counts["submitted"] = len(outcomes)
        counts["repeated"] = len(correct) - len(survivors)
        counts["nominal"] = sum(row.nominal for row in survivors.values())
        counts["right"] = len(survivors) - counts["nominal"]
        counts["ignored"] = counts["nominal"] + (0 if self._charge else counts["unassessed"])
        counts["wrong"] = len(outcomes) - counts["right"] - counts["ignored"]
        return counts

    def score(self, run: Iterable[Response], queries: Sequence[Query] | None = None) -> Score:
        run = [response for response in run if not response.nil]
        cells = self.cells(run, queries)
        tables = {"micro": _micro(cells), "macro": _macro(cells)}
        if queries and any(query.group for query in queries):
            tables |= _by_entity(cells, {query.id: query.group or query.id for query in queries})

        total, warnings = _total(cells), []
        if total["unassessed"] and not self._charge:
            charged = Measures.of(total["right"], total["submitted"] - total["nominal"], total["expected"])
            warnings.append(
                f"{total['unassessed']:,} responses match no assessment, and the official default ignores them; "
                f"counted as wrong (--charge-unassessed), precision is {charged.precision:.4f} and F1 {charged.f1:.4f}."
            )
        if outside := len(run) - total["submitted"]:
            warnings.append(f"{outside:,} responses are to other queries than those given, and aren't scored.")
        children = {response.child for response in run if parent_id(response.query) is None}
        if orphans := sum(bool(parent_id(r.query)) and r.query not in children for r in run):
            warnings.append(
                f"{orphans:,} hop-1 responses have no parent line. "
                "They count as wrong here; the official scorer refuses such a run."
            )
        counts = {name: total[name] for name in _COUNTS}
        return Score("Cold Start 2016", tables["micro"]["all"], counts, tables, tuple(warnings))


def _total(cells: Iterable[Cell]) -> Counter[str]:
    total: Counter[str] = Counter()
    for cell in cells:
        total.update(cell.counts)
    return total


def _measure(cells: Iterable[Cell]) -> Measures:
    total = _total(cells)
    return Measures.of(total["right"], total["submitted"] - total["ignored"], total["expected"])


def _micro(cells: list[Cell]) -> dict[str, Measures]:
    return {name: _measure(cell for cell in cells if cell.hop in hops) for name, hops in _HOPS.items()}


def _macro(cells: list[Cell]) -> dict[str, Measures]:
    return {
        name: Measures.mean([_measure([cell]) for cell in cells if cell.hop in hops and cell.counts["expected"]])
        for name, hops in _HOPS.items()
    }


def _by_entity(cells: list[Cell], groups: dict[str, str]) -> dict[str, dict[str, Measures]]:
    """LDC-MAX keeps each LDC-level query's best entry point; LDC-MEAN averages over them."""
    entry_points: dict[str, dict[str, list[Cell]]] = defaultdict(lambda: defaultdict(list))
    matching: dict[tuple[int, str, str | None], list[Measures]] = defaultdict(list)
    for cell in cells:
        entry_points[groups[cell.query]][cell.query].append(cell)
        if cell.counts["expected"]:
            matching[cell.hop, groups[cell.query], cell.answer].append(_measure([cell]))
    best = [cell for points in entry_points.values() for cell in max(points.values(), key=lambda c: _measure(c).f1)]
    mean = {
        name: Measures.mean([Measures.mean(parts) for (hop, *_), parts in matching.items() if hop in hops])
        for name, hops in _HOPS.items()
    }
    return {"ldc_max_micro": _micro(best), "ldc_max_macro": _macro(best), "ldc_mean_macro": mean}
