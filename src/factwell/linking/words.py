"""The word lists of data/words.toml."""

import tomllib
from pathlib import Path

_LISTS = tomllib.loads((Path(__file__).parent / "data" / "words.toml").read_text(encoding="utf-8"))

SPELLINGS: dict[str, str] = _LISTS["spellings"]


def listed(section: str, name: str) -> frozenset[str]:
    return frozenset(_LISTS[section][name].split())
