"""Free phrases, such as a charge or a cause of death. They compare by their words' stems."""

import re

from factwell.schema.names import fold, singular

_ARTICLE = re.compile(r"^(?:an?|the) (?=\w)", re.IGNORECASE)
_SUFFIX = re.compile(r"(?<=\w{3})(?:ement|ing|ion|ed|e)$")
_DOUBLED = re.compile(r"(\w)\1$")
_IRREGULAR = {"shot": "shoot", "gunshot": "shoot", "center": "centre", "automobile": "car", "beaten": "beat"}
_REVERSING = frozenset({"anti", "non", "not", "no", "attempt", "conspiracy", "ex", "post"})


def normalise(text: str, document_date: str | None) -> str:
    text = _ARTICLE.sub("", text).rstrip(".")
    return text.lower() if text.isupper() and len(text) > 4 else text


def key(value: str) -> str:
    return "".join(_stems(value))


def subsumes(fuller: str, vaguer: str) -> bool:
    """Lung cancer is cancer, but attempted murder isn't murder."""
    full, vague = _stems(fuller), _stems(vaguer)
    return bool(vague) and full[-len(vague) :] == vague and not _REVERSING.intersection(full[: -len(vague)])


def _stems(phrase: str) -> list[str]:
    words = (singular(word) for word in fold(phrase).split())
    return [_DOUBLED.sub(r"\1", _SUFFIX.sub("", _IRREGULAR.get(word, word))) for word in words]
