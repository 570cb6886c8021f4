"""A filler's text: its shape, and whether two of them name one answer."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations

from rapidfuzz import fuzz

from factwell.linking.gazetteer import place_key, shortened_state, sites
from factwell.schema import places, values
from factwell.schema.names import fold
from factwell.tac.relations import filler_kind

MAX_COMPARED = 60
"""Pairwise work stops at this many answers that share a word, or responses that share an answer or a document."""

KINDS = ("person", "organisation", "city", "state", "country", "title", "name", "date", "number", "phrase")
SHAPE_FEATURES = (
    "words",
    "capitalised",
    "upper_case",
    "digits",
    "punctuation",
    "leading_article",
    "function_words",
    "names_country",
    "well_formed",
    "names_place",
    *(f"kind_{kind}" for kind in KINDS),
)

_TAC_DATE = re.compile(r"[\dX]{4}-[\dX]{2}-[\dX]{2}")
_FUNCTION_WORDS = frozenset({"of", "the", "and", "for", "in", "at", "a", "an", "to", "on", "his", "her", "its"})
_LEGAL_FORMS = frozenset({"inc", "corp", "corporation", "co", "ltd", "plc", "llc", "llp", "ag", "sa"})
_MAX_CHARACTERS = 300


def _plain(filler: str) -> str:
    return html.unescape(filler[:_MAX_CHARACTERS].encode("utf-8", "replace").decode())


@lru_cache(maxsize=1 << 16)
def answer_key(slot: str, filler: str) -> str:
    """Equal for fillers that differ only in spelling: "the U.S." and "American", "Sen." and "senator"."""
    kind, text = filler_kind(slot), _plain(filler)
    if kind == "date" and _TAC_DATE.fullmatch(text):
        return text.replace("-XX", "")
    if kind in ("country", "organisation") and (country := places.country_of(text)):
        return fold(country)
    if kind in values.TYPES and kind != "name" and (value := values.normalise(kind, text)):
        # The key of a title or phrase is one word, so "president" is not taken for a part of "vice president".
        return value if kind == "date" else fold(values.key(kind, value))
    if kind in ("city", "state"):
        key = (kind == "state" and shortened_state(text)) or place_key(text)
        return next((site.key for site in sites(key) if site.level == kind.upper()), key or text)
    words = fold(text).removeprefix("the ").split()
    if kind == "organisation" and len(words) > 1 and words[-1] in _LEGAL_FORMS:
        words.pop()
    return " ".join(words) or text


def content_words(key: str) -> list[str]:
    return [word for word in key.split() if word not in _FUNCTION_WORDS] or key.split()


def acronym(key: str) -> str:
    return "".join(word[0] for word in content_words(key))


def contains(slot: str, fuller: str, vaguer: str) -> bool:
    """Whether one answer key says all that another does, and more."""
    if filler_kind(slot) == "date":
        return fuller != vaguer and fuller.startswith(vaguer)
    return set(content_words(vaguer)) < set(content_words(fuller))


def alike(slot: str, first: str, second: str) -> bool:
    """Whether two answer keys may well name one thing: a part of a name, an acronym, or a misspelling."""
    if contains(slot, first, second) or contains(slot, second, first):
        return True
    kind = filler_kind(slot)
    if kind in ("date", "number"):
        return False
    ours, theirs = first.split(), second.split()
    if kind == "person" and len(ours) > 1 < len(theirs) and ours[-1] == theirs[-1] and first[:3] == second[:3]:
        return True
    if len(ours) != len(theirs) and (acronym(first) == second or acronym(second) == first):
        return True
    return fuzz.token_sort_ratio(first, second) >= 86


def alike_answers(slot: str, answers: Iterable[str]) -> dict[str, set[str]]:
    """For each answer to one question, the others that may name the same thing."""
    blocks: dict[str, list[str]] = defaultdict(list)
    for answer in sorted(answers):
        for start in {word[:3] for word in (*content_words(answer), acronym(answer)) if len(word) > 1}:
            blocks[start].append(answer)
    found: dict[str, set[str]] = defaultdict(set)
    for first, second in {pair for block in blocks.values() for pair in combinations(block[:MAX_COMPARED], 2)}:
        if alike(slot, first, second):
            found[first].add(second)
            found[second].add(first)
    return found


@lru_cache(maxsize=1 << 16)
def shape(slot: str, filler: str) -> tuple[float, ...]:
    """The values of SHAPE_FEATURES."""
    kind, text = filler_kind(slot), _plain(filler)
    words = text.split() or [""]
    content = [word for word in words if word not in _FUNCTION_WORDS] or words
    capitalised = sum(word[:1].isupper() for word in content) / len(content)
    country = places.country_of(text) is not None
    levels = {site.level.lower() for site in sites(answer_key(slot, filler))}
    if kind in ("city", "state"):
        well_formed = kind in levels
    elif kind == "date":
        well_formed = _TAC_DATE.fullmatch(text) is not None
    elif kind == "country":
        well_formed = country
    elif kind == "number":
        well_formed = any(map(str.isdigit, text))
    elif kind in values.TYPES and kind != "name":
        well_formed = values.normalise(kind, text) is not None
    else:
        well_formed = capitalised == 1 and (kind == "organisation" or not country)
    return (
        len(words),
        capitalised,
        text.isupper(),
        sum(map(str.isdigit, text)) / max(len(text), 1),
        sum(character in ',;:()"/' for character in text),
        words[0].lower() in _FUNCTION_WORDS,
        len(words) - len(content),
        country,
        well_formed,
        bool(levels),
        *(kind == other for other in KINDS),
    )
