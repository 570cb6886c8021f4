from dataclasses import replace

import pytest
from linking.sketches import grouping, linked, repeated, sketch, subjects

from factwell.errors import NotFoundError
from factwell.linking import Anchor, Constraint, merge, separate


def merged(readings, one, other, earlier=()):
    linking = linked(*readings, constraints=list(earlier))
    first, second = (linking.ids[reading.document][0] for reading in (one, other))
    return [*earlier, *merge(readings, linking, first, second)]


def detached(readings, leaving, earlier=()):
    linking = linked(*readings, constraints=list(earlier))
    own = linking.ids[leaving[0].document][0]
    ids = {each.document: tuple("left" if e == own else e for e in linking.ids[each.document]) for each in leaving}
    return [*earlier, *separate(readings, replace(linking, ids=linking.ids | ids), "left", own)]


def test_a_merge_holds_for_later_documents_and_outlasts_a_removal():
    readings = repeated(2, "[PER Edda Quill]") + repeated(2, "[PER Nora Vane]")
    constraints = merged(readings, readings[0], readings[2])
    later = [sketch("[PER Edda Quill] again"), sketch("[PER Nora Vane] again")]
    for removed in readings:
        kept = [reading for reading in readings if reading is not removed]
        assert grouping(*kept, *later, constraints=constraints) == "aaaaa"


def test_a_merge_outranks_a_conflict():
    readings = [sketch("[PER John Keller]", f"John Keller > date_of_birth > {year}") for year in (1931, 1994)]
    assert grouping(*readings, constraints=merged(readings, *readings)) == "aa"


@pytest.mark.parametrize("name", ["[PER Tom Reed]", "[ORG Norvik]", "[CITY Graz]", "[COUNTRY Chad]"])
def test_a_split_holds_and_later_documents_go_by_community(name):
    maps, goals = repeated(3, f"{name} [PER Ada Vole] [ORG Vela]"), repeated(2, f"{name} [PER Ines Tarn] [ORG Rovers]")
    constraints = detached(maps + goals, goals)
    later = [
        sketch(f"{name} with [PER Ines Tarn] at [ORG Rovers]"),
        sketch(f"{name} with [PER Ada Vole] at [ORG Vela]"),
    ]
    assert grouping(*maps, *goals, *later, constraints=constraints) == "aaabbba"


def test_the_later_judgement_wins():
    readings = repeated(4, "[PER Tom Reed]")
    constraints = detached(readings, readings[:1])
    assert grouping(*readings, constraints=constraints) == "abbb"
    constraints = detached(readings, readings[1:2], constraints)
    assert grouping(*readings, constraints=constraints) == "abcc"
    constraints = merged(readings, readings[0], readings[3], constraints)
    assert grouping(*readings, constraints=constraints) == "abaa"


def test_an_anchor_that_is_gone_is_ignored():
    one, other = repeated(2, "[PER Tom Reed]")
    here = Anchor(one.fingerprint, 0)
    constraints = [
        Constraint(False, here, Anchor("removed", 0)),
        Constraint(False, here, Anchor(other.fingerprint, 99)),
    ]
    assert grouping(one, other, constraints=constraints) == "aa"


def test_what_cannot_be_judged_is_refused():
    readings = repeated(2, "[PER Tom Reed]")
    linking, own = linked(*readings), subjects(*readings)[0].id
    with pytest.raises(NotFoundError, match="nobody"):
        merge(readings, linking, own, "nobody")
