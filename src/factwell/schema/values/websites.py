"""Web addresses, without their scheme: a value is text to show, never a link to trust."""

import re

_ADDRESS = re.compile(r"(?:https?://)?((?:[\w-]+\.)+[^\W\d_][\w-]+(?::\d+)?)([/?#]\S*)?", re.IGNORECASE)
_INDEX_PAGE = re.compile(r"/index\.\w+$")


def normalise(text: str, document_date: str | None) -> str | None:
    match = _ADDRESS.fullmatch(re.sub(r"(?<=[:/.]) ", "", text).strip(".<>()[]"))
    return match and match[1].lower() + (match[2] or "").rstrip("/")


def key(value: str) -> str:
    return _INDEX_PAGE.sub("", value.removeprefix("www."))


def subsumes(fuller: str, vaguer: str) -> bool:
    return False
