"""Read the training documents in `written/`: fiction, model-labelled, with the labels under the text.

    ### demo-1
    [0] Ada Vole founded Brightwater. She lives in Lyon.
    a PER Ada Vole = Ada Vole | Vole
    0 | b=Brightwater | founder | a=Ada Vole

A mention may end in `#2` (its second occurrence) or `@0` (it is in sentence 0).
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import cast

from factwell.errors import InputError
from factwell.labelled import LabelledDocument, LabelledEnd, LabelledEntity, LabelledFact
from factwell.records import EntityType, Span

FOLDER = Path(__file__).parent / "written"
_END = re.compile(r"(?:(?P<entity>[a-z]+\d*)=)?(?P<text>.+?)(?:#(?P<nth>\d+))?(?:@(?P<sentence>\d+))?")


def read_written(folder: Path = FOLDER) -> Iterator[LabelledDocument]:
    for path in sorted(folder.glob("*.txt")):
        for block in re.split(r"^### ", path.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
            name, *lines = (line.strip() for line in block.splitlines() if line.strip())
            text, sentences = "", []
            for sentence in (line.split("] ", 1)[1] for line in lines if line.startswith("[")):
                sentences.append(Span(len(text), len(text) + len(sentence)))
                text += sentence + (" " if sentence.rstrip("\"”')")[-1] in ".?!" else "\n\n")
            try:
                yield apply_labels(name, text.rstrip(), sentences, [x for x in lines if not x.startswith("[")])
            except (ValueError, IndexError) as error:
                raise InputError(path, f"{name}: {error}") from error


def apply_labels(name: str, text: str, sentences: Sequence[Span], lines: Sequence[str]) -> LabelledDocument:
    entities = _entities(text, [line for line in lines if not line[0].isdigit()])
    facts = tuple(_fact(text, sentences, line) for line in lines if line[0].isdigit())
    return LabelledDocument(name, text, entities, facts)


def _entities(text: str, lines: Sequence[str]) -> tuple[LabelledEntity, ...]:
    declared = {}
    for line in lines:
        key, kind, rest = line.split(" ", 2)
        declared[key] = cast(EntityType, kind), tuple(name.strip() for name in rest.split(" = ")[-1].split(" | "))
    taken: set[int] = set()
    mentions: dict[str, list[Span]] = {key: [] for key in declared}
    spellings = [(name, key) for key, (_, names) in declared.items() for name in names]
    for name, key in sorted(spellings, key=lambda spelling: -len(spelling[0])):
        for span in _occurrences(name, text, Span(0, len(text))):
            if taken.isdisjoint(range(*span)):
                taken.update(range(*span))
                mentions[key].append(span)
    return tuple(LabelledEntity(key, *declared[key], tuple(sorted(mentions[key]))) for key in declared)


def _fact(text: str, sentences: Sequence[Span], line: str) -> LabelledFact:
    number, subject, relation, filler = (field.strip() for field in line.split(" | "))
    subjects, fillers = (_ends(field, text, sentences, int(number)) for field in (subject, filler))
    pairs = [(abs(a.start - b.start), s, o) for a, s in subjects for b, o in fillers if a != b]
    if not pairs:
        raise ValueError(f"a mention isn't in its sentence: {line}")
    return LabelledFact(relation, *min(pairs, key=lambda pair: pair[0])[1:])


def _ends(field: str, text: str, sentences: Sequence[Span], number: int) -> list[tuple[Span, LabelledEnd]]:
    end = _END.fullmatch(field)
    if end is None:
        return []
    spans = _occurrences(end["text"], text, sentences[int(end["sentence"] or number)])
    if end["nth"]:
        spans = [spans[int(end["nth"]) - 1]]
    return [(span, LabelledEnd(end["entity"], end["text"], span)) for span in spans]


def _occurrences(words: str, text: str, within: Span) -> list[Span]:
    pattern = re.compile(rf"(?<!\w){re.escape(words)}(?!\w)")
    return [Span(*match.span()) for match in pattern.finditer(text, *within)]
