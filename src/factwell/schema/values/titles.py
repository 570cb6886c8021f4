"""Jobs and offices: singular, spelt out, and in lower case unless they hold a name."""

import re
from functools import cache

from factwell.schema import places, resources
from factwell.schema.names import fold, singular

_PREPOSITIONS = ("of", "for", "to", "in", "at")
_LEADING = re.compile(r"^(?:(?:the|an?|former|ex|then|current|late|retired)[ -])+(?=\w)(?!officio)", re.IGNORECASE)
_RANK_HYPHEN = re.compile(r"\b(vice|deputy|major|lieutenant|brigadier|rear)-|-(?=general)", re.IGNORECASE)
_PORTFOLIO = re.compile(r"(.*?)(minister|secretary) (?:of|for) (?:the )?(.+)")


def normalise(text: str, document_date: str | None) -> str | None:
    vocabulary = resources.toml("titles")
    text = _RANK_HYPHEN.sub(lambda match: f"{match[1] or ''} ", _LEADING.sub("", text))
    words = [_cased(word, shouted=text.isupper()) for word in text.split()]
    head = _head(words)
    words[head] = _singular(words[head])
    spelt = " ".join(vocabulary["abbreviations"].get(fold(word), word) for word in words).rstrip(".")
    if any(word.istitle() for word in text.split()[head + 2 :]):  # Secretary of State, Earl of Ormond
        written = text.split()[head + 1 :]
        front = spelt.split()[: -len(written)]
        return " ".join([*(word[0].upper() + word[1:] for word in front), *written]).rstrip(".")
    return vocabulary["preferred"].get(fold(spelt), spelt) if fold(spelt) else None


def key(value: str) -> str:
    words = " ".join(_same_words().get(word, word) for word in fold(value).split())
    words = _PORTFOLIO.sub(r"\1\3 \2", words)
    return resources.toml("titles")["same"].get(words, words).replace(" ", "")


def subsumes(fuller: str, vaguer: str) -> bool:
    return False  # a vice president is no president, and nothing in the words says so


@cache
def _same_words() -> dict[str, str]:
    return {word: same for word, same in resources.toml("titles")["same"].items() if " " not in word}


def _cased(word: str, shouted: bool) -> str:
    letters = re.sub(r"\W|s$", "", word)
    if letters.isupper() and (not shouted or not re.search("[AEIOUY]", letters)):
        return word
    if places.is_demonym(word):
        return word.title()
    return "-".join(part if part.isupper() and not shouted else part.lower() for part in word.split("-"))


def _head(words: list[str]) -> int:
    """The noun that takes the plural: "members of parliament", "attorneys general"."""
    for index, word in enumerate(words[1:]):
        if word in _PREPOSITIONS:
            return index
    return len(words) - (2 if len(words) > 1 and words[-1] == "general" else 1)


def _singular(word: str) -> str:
    if word[:-1].isupper():
        return word.removesuffix("s")
    noun, joint, rest = word.partition("-in-")
    front, hyphen, noun = noun.rpartition("-")
    return front + hyphen + singular(noun) + joint + rest
