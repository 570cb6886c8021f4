"""The states and larger cities that bear a name."""

import gzip
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

from factwell.schema.names import fold

FILE = Path(__file__).parent / "data" / "gazetteer.tsv.gz"
UNITED_STATES = "United States"

_SHORTENED = {"st": "saint", "ste": "sainte", "mt": "mount", "ft": "fort"}
_LEVEL_WORDS = re.compile(
    r"^(?:the )?(?:(?:city|town|village|state|province) of )?| (?:province|prefecture|governorate|oblast|state)$"
)


class Site(NamedTuple):
    key: str
    level: Literal["CITY", "STATE"]
    country: str
    state: str
    """The key of a city's state. The gazetteer has it for the United States alone."""
    population: int


@lru_cache(maxsize=1 << 16)
def place_key(name: str) -> str:
    """Equal for "St. Paul" and "the City of Saint Paul"."""
    words = fold(name)
    return " ".join(_SHORTENED.get(word, word) for word in (_LEVEL_WORDS.sub("", words) or words).split())


@lru_cache(maxsize=1 << 16)
def sites(key: str) -> tuple[Site, ...]:
    """The most populous first. A site's own key differs where this is another name for it, as Bombay is."""
    cells = (cell.split("|") for cell in _table().get(key, "").split("\t") if cell)
    return tuple(
        Site(own, "CITY" if level == "CITY" else "STATE", country, state, int(population))
        for own, level, country, state, population in cells
    )


def nouns_for(adjective: str) -> list[str]:
    """What "Asian" or "Europeans" may come from."""
    word = adjective.removesuffix("s")
    return [word[:-1], word[:-2]] if len(word) > 4 and word.endswith("an") else []


def shortened_state(name: str) -> str | None:
    """The key of the American state that "Calif." or "Tenn" cuts short, if just one fits."""
    key = place_key(name)
    fitting = [state for state in _american_states() if len(key) > 2 and state.startswith(key)]
    return fitting[0] if len(fitting) == 1 else None


@cache
def _american_states() -> list[str]:
    postal_codes = (key for key in _table() if len(key) == 2)
    return [s.key for code in postal_codes for s in sites(code) if s.level == "STATE" and s.country == UNITED_STATES]


@cache
def _table() -> dict[str, str]:
    lines = gzip.decompress(FILE.read_bytes()).decode().splitlines()
    return dict(line.split("\t", 1) for line in lines if not line.startswith("#"))
