"""Spellings that compare equal."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nicknames import NickNamer

# Letters that Unicode doesn't decompose, and marks that don't part words.
_PLAIN = str.maketrans(
    {"ø": "o", "đ": "d", "ð": "d", "ł": "l", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th", "&": " and "}
    | dict.fromkeys("'’‘`ʻʼʿʾ\u00ad\u200b\u200c\u200d\u2060\ufeff", "")
)
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u2060\ufeff"))
_DOTTED = re.compile(r"\b(?:[^\W\d_]\.)+[^\W\d_]\b")
_WORD = re.compile(r"[^\W_]+")
_IRREGULAR = {"children": "child", "people": "person", "alumni": "alumnus", "aliases": "alias", "coaches": "coach"}
_IRREGULAR |= {word + "s": word for word in ("critic", "cleric", "academic", "mechanic", "medic", "paramedic", "rabbi")}
_NOT_PLURAL = ("ss", "us", "is", "ics", "ias", "news", "series", "aids", "diabetes", "measles", "rabies")
_NOT_PLURAL_MEN = ("omen", "amen", "specimen", "abdomen", "yemen")
_SINGULAR_ENDINGS = (
    ("wives", "wife"),
    ("thieves", "thief"),
    ("sses", "ss"),
    ("shes", "sh"),
    ("tches", "tch"),
    ("xes", "x"),
    ("goalies", "goalie"),
    ("rookies", "rookie"),
    ("ies", "y"),
    ("s", ""),
    ("men", "man"),
)


@lru_cache(maxsize=1 << 16)
def fold(text: str) -> str:
    """Lower-case words without accents or punctuation: "U.S." is "us", and "Muñoz-Peña" is "munoz pena"."""
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    text = text.casefold().translate(_PLAIN)
    if "." in text:
        text = _DOTTED.sub(lambda initials: initials[0].replace(".", ""), text)
    return " ".join(_WORD.findall(text))


def tidy(text: str) -> str:
    """The words as written, on one line, without the quotes and punctuation around them."""
    return " ".join(unicodedata.normalize("NFC", text).translate(_INVISIBLE).split()).strip(' ,;:"“”‘')


def singular(word: str) -> str:
    """The singular of an English noun in lower case."""
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if len(word) < 4 or word in _NOT_PLURAL_MEN or word.endswith(_NOT_PLURAL):
        return word
    for plural, single in _SINGULAR_ENDINGS:
        if word.endswith(plural):
            return word.removesuffix(plural) + single
    return word


@cache
def nicknamer() -> "NickNamer":
    """The table of given names and their short forms, loaded on first use."""
    from nicknames import NickNamer

    return NickNamer()
