"""The professions that titles imply, as `professions.toml` lists them."""

import tomllib
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

from factwell.ranking.names import words_of

Phrase = tuple[str, ...]
_SPHERE_WORDS = {"of", "for", "to", "at", "in", "on"}
_MAX_TITLE_WORDS = 16


@dataclass(frozen=True, slots=True)
class _Table:
    implied: dict[Phrase, str | None]
    alone: dict[Phrase, str]
    public: dict[Phrase, str]
    synonyms: dict[Phrase, frozenset[Phrase]]
    narrower: dict[Phrase, frozenset[Phrase]]


@cache
def _table() -> _Table:
    data = tomllib.loads(files(__package__).joinpath("professions.toml").read_text(encoding="utf-8"))
    table = _Table({_phrase(title): None for title in data["none"]}, {}, {}, {}, {})
    for profession, entry in data["professions"].items():
        same = frozenset(map(_phrase, [profession, *entry.get("same", ())]))
        titles, alone = (frozenset(map(_phrase, entry.get(kind, ()))) for kind in ("titles", "alone"))
        public = frozenset(map(_phrase, data["public_offices"].get(profession, ())))
        table.implied.update(dict.fromkeys(same | titles, profession))
        table.alone.update(dict.fromkeys(alone, profession))
        table.public.update(dict.fromkeys(public, profession))
        table.synonyms.update(dict.fromkeys(same, same))
        table.narrower.update(dict.fromkeys(same, titles | public))
    return table


@lru_cache(maxsize=2**16)
def profession_of(title: str, public: bool = False) -> str | None:
    """The profession that a title implies, if any. `public`: its holder serves a country, state or city."""
    table, words = _table(), _phrase(title)[:_MAX_TITLE_WORDS]
    head = words[: next((i for i, word in enumerate(words) if i and word in _SPHERE_WORDS), len(words))]
    if words and words[-1] == "elect":
        return None
    # "Secretary of State for Wales" is tried whole, then as "Secretary of State", then as "Secretary".
    ends = [end for end in range(len(words), 0, -1) if end == len(words) or words[end] in _SPHERE_WORDS]
    for end in ends:
        for start in range(len(head)):
            for phrase in _singulars(words[start:end]):
                if public and phrase in table.public:
                    return table.public[phrase]
                if phrase in table.implied:
                    return table.implied[phrase]
                if phrase in table.alone and phrase in _singulars(words):
                    return table.alone[phrase]
    return None


def synonyms(phrase: Phrase) -> frozenset[Phrase]:
    """Every name of a profession, this one included."""
    return _table().synonyms.get(phrase, frozenset({phrase}))


def narrower(phrase: Phrase) -> frozenset[Phrase]:
    """The titles that imply a profession."""
    return _table().narrower.get(phrase, frozenset())


def _phrase(text: str) -> Phrase:
    return tuple(words_of(text))


def _singulars(phrase: Phrase) -> list[Phrase]:
    *rest, last = phrase
    endings = (("", ""), ("s", ""), ("es", ""), ("ies", "y"), ("men", "man"))
    return [(*rest, last.removesuffix(plural) + singular) for plural, singular in endings if last.endswith(plural)]
