"""One spelling for the names of people and objects, and the words of a text."""

import re
import unicodedata

_WORD = re.compile(r"[^\W\d_]+")
_QUALIFIER = re.compile(r"[ _]?\(([^()]*)\)$")


def name_key(name: str) -> str:
    """Equal for names that differ in underscores, spacing, double quotes, case or Unicode form."""
    # Python and DuckDB lower a final sigma and a dotted capital I differently.
    lowered = name.lower().replace("_", " ").replace('"', "").replace("ς", "σ").replace("i\u0307", "i")
    return " ".join(unicodedata.normalize("NFC", lowered).split())


def split_qualifier(name: str) -> tuple[str, str]:
    """`Sam Lee (actor)` is `Sam Lee` and `actor`."""
    found = _QUALIFIER.search(name) if name.endswith(")") else None
    return (name[: found.start()], found[1]) if found and found.start() else (name, "")


def words_of(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFC", text.lower()))
