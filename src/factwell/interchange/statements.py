"""What a reference graph says, whatever its format. Wikidata's ids are short (Q42, P31); others are whole IRIs."""

import re
from typing import Literal, NamedTuple
from urllib.parse import unquote

NameKind = Literal["label", "alias", "sitelink", "redirect"]

_WIKIDATA_ID = re.compile(r"[QPL]\d+")


class Triple(NamedTuple):
    subject: str
    predicate: str
    object: str
    is_literal: bool = False
    """Then the object is text, a number, or an ISO date cut to its precision."""


class Name(NamedTuple):
    """An English name of an entity or a property."""

    id: str
    text: str
    kind: NameKind


def local_name(identifier: str) -> str | None:
    """The words at the end of an IRI: `.../resource/Ada_Vole` is "Ada Vole". None where an id holds no name."""
    if _WIKIDATA_ID.fullmatch(identifier) or identifier.startswith("_:"):
        return None
    for marker in ("/resource/", "/wiki/"):  # page titles, such as AC/DC, may hold a slash
        if marker in identifier:
            last = identifier.partition(marker)[2]
            break
    else:
        last = identifier[max(map(identifier.rfind, "/#:")) + 1 :]
    return unquote(last).replace("_", " ").strip() or None
