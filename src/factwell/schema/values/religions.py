"""Religions and their branches, by the name of the faith: "Muslim" and "Islamic" are Islam."""

from functools import cache

from factwell.schema import resources
from factwell.schema.names import fold


def normalise(text: str, document_date: str | None) -> str:
    return _faith(text) or text


def key(value: str) -> str:
    return fold(value).replace(" ", "")


def subsumes(fuller: str, vaguer: str) -> bool:
    """A branch subsumes its faith, and so does a phrase that ends in it, such as "Sephardic Jew"."""
    faith = _faith(fuller) or _faith(fuller.split()[-1])
    while faith and faith != vaguer:
        faith = resources.toml("religions")[faith].get("branch_of")
    return faith is not None


def _faith(text: str) -> str | None:
    folded = fold(text).removeprefix("the ").removeprefix("devout ").removeprefix("practising ")
    return _faiths().get(folded) or _faiths().get(folded.removesuffix("s"))


@cache
def _faiths() -> dict[str, str]:
    table = resources.toml("religions")
    return {fold(word): faith for faith, entry in table.items() for word in (faith, *entry["words"])}
