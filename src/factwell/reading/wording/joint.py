"""The part of a parse that joins two spans, with the look-ups that the rules share."""

from collections.abc import Collection
from dataclasses import dataclass

from factwell.reading.syntax import Parse
from factwell.records import Span

SUBJECTS = frozenset({"nsubj", "nsubjpass", "csubj", "expl"})


def lexicon(text: str) -> frozenset[str]:
    return frozenset(text.split())


@dataclass(frozen=True, slots=True)
class Joint:
    parse: Parse
    path: list[int]
    """From the subject's head to the object's. A token stands in for an end that is outside the sentence."""
    inner: list[int]
    """The path without the heads of the two spans. A token that stands in for one is part of it."""
    top: int
    """The token of the path that is nearest the root."""
    ends: frozenset[int]
    """The tokens of the two spans."""
    gap: range
    """The tokens of the sentence that lie between them."""
    complete: bool
    """Whether both ends are in the sentence."""

    @classmethod
    def between(cls, parse: Parse, subject: Span, filler: Span) -> "Joint | None":
        heads = parse.head(*subject), parse.head(*filler)
        inside = [head for head in heads if head is not None]
        if not inside:
            return None
        source, target = (_stand_in(parse, inside[0], max(subject, filler)) if head is None else head for head in heads)
        path = parse.path(source, target)
        top = next(i for i in path if parse.tokens[i].head == i or parse.tokens[i].head not in path)
        first, last = parse.within(*min(subject, filler)), parse.within(*max(subject, filler))
        inner = [index for index in path if index not in inside]
        gap = range(first.stop, last.start)
        return cls(parse, path, inner, top, frozenset((*first, *last)), gap, len(inside) == 2)

    def lemma(self, index: int) -> str:
        """Empty beyond either end of the sentence."""
        return self.parse.tokens[index].lemma if 0 <= index < len(self.parse.tokens) else ""

    def word(self, index: int) -> str:
        return self.parse.tokens[index].text.lower() if 0 <= index < len(self.parse.tokens) else ""

    def dep(self, index: int) -> str:
        return self.parse.tokens[index].dep

    def head(self, index: int) -> int:
        return self.parse.tokens[index].head

    def children(self, index: int, deps: Collection[str] | None = None) -> list[int]:
        return [child for child in self.parse.children[index] if deps is None or self.dep(child) in deps]

    def has(self, index: int, lemmas: Collection[str], deps: Collection[str] | None = None) -> bool:
        """Whether one of these words depends on the token."""
        return any(self.lemma(c) in lemmas or self.word(c) in lemmas for c in self.children(index, deps))

    def below(self, index: int) -> list[int]:
        """The tokens of the path that depend directly on this one."""
        return [step for step in self.path if step != index and self.head(step) == index]

    def is_verb(self, index: int) -> bool:
        """A token with a subject counts, whatever the tagger took it for."""
        return self.parse.tokens[index].pos in ("VERB", "AUX") or bool(self.children(index, SUBJECTS))

    def is_name(self, index: int) -> bool:
        """A capitalised word within the sentence: "Will", "Hope" and "Never" are cues only when they aren't."""
        token = self.parse.tokens[index]
        return token.pos == "PROPN" and token.text.istitle()


def _stand_in(parse: Parse, head: int, span: Span) -> int:
    """The root, unless the end is a subject with a role: "Chairman Tom Reed won't attend" denies no chairmanship."""
    tokens, own = parse.tokens, parse.within(*span)
    noun = tokens[head].head if tokens[head].dep == "appos" else head
    beside = (child for index in own for child in parse.children[index] if child not in own)
    has_role = noun != head or any(tokens[child].dep in ("compound", "nmod", "appos") for child in beside)
    return noun if has_role and tokens[noun].dep in SUBJECTS else parse.ancestry(head)[-1]
