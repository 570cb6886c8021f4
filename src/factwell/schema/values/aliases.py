"""Other names, which keep their spelling."""

from factwell.schema.names import fold


def normalise(text: str, document_date: str | None) -> str:
    return text[1:-1].strip() if text[0] + text[-1] in ("''", "()") else text


def key(value: str) -> str:
    return fold(value).removeprefix("the ").replace(" ", "")


def subsumes(fuller: str, vaguer: str) -> bool:
    return False
