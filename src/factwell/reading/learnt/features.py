"""Binary features of a pair in its sentence, after Mintz et al. (2009). Each is a string, so a model can be read."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from factwell.reading.learnt.pairs import Pair
from factwell.reading.syntax import Parse
from factwell.records import Argument
from factwell.schema.names import fold

_LONGEST_SEQUENCE = 10
_LONGEST_PATH = 7
_MOST_WORDS = 40
_LONGEST_WORDING = 5
_VARIANTS = ("word", "lemma", "tag")


class Sentence:
    """A parse, with what all its pairs share."""

    def __init__(self, parse: Parse, start: int) -> None:
        self.parse, self.start = parse, start
        self._places: dict[tuple[int, int], tuple[range, int]] = {}

    @cached_property
    def forms(self) -> dict[str, list[str]]:
        tokens = self.parse.tokens
        words = ["0" * min(len(t.text), 5) if t.text.isdigit() else t.text.lower() for t in tokens]
        lemmas = [word if token.text.isdigit() else token.lemma for word, token in zip(words, tokens, strict=True)]
        return {"word": words, "lemma": lemmas, "tag": [token.tag for token in tokens]}

    def locate(self, mention: Argument) -> tuple[range, int]:
        """A mention's tokens, and their head."""
        span = mention.start - self.start, mention.end - self.start
        if span not in self._places:
            self._places[span] = self.parse.within(*span), self.parse.head(*span) or 0
        return self._places[span]

    def join(self, variant: str, start: int, end: int) -> str:
        return " ".join(self.forms[variant][max(start, 0) : end])


def paper_features(sentence: Sentence, pair: Pair) -> Iterator[str]:
    """What the slot-filling paper used: words, lemmas and tags, each on its own, and no syntax."""
    order, first, second = _ordered(sentence, pair)
    yield from (f"order {order}", f"subject {pair.kinds[0]}", f"object {pair.kinds[1]}")
    between = range(first.stop, second.start)
    for variant in _VARIANTS:
        if len(between) <= _LONGEST_SEQUENCE:
            yield f"between {variant}: {sentence.join(variant, between.start, between.stop)}"
        for width in (1, 2):
            yield f"left {variant}: {sentence.join(variant, first.start - width, first.start)}"
            yield f"right {variant}: {sentence.join(variant, second.stop, second.stop + width)}"
    for index in between[-_MOST_WORDS:]:
        if (part := sentence.parse.tokens[index].pos) in ("NOUN", "VERB"):
            yield f"{part} word: {sentence.forms['word'][index]}"
            yield f"{part} lemma: {sentence.forms['lemma'][index]}"


def full_features(sentence: Sentence, pair: Pair) -> Iterator[str]:
    """The paper's, and those that it lacked."""
    yield from paper_features(sentence, pair)
    yield from _conjunctions(sentence, pair)
    yield from _dependencies(sentence, pair)
    yield from object_features(sentence, pair)


def object_features(sentence: Sentence, pair: Pair) -> Iterator[str]:
    """The object's own words and what governs it, which hold even where the subject is in another sentence."""
    kind, words = pair.kinds[1], fold(pair.object.text).split()
    if pair.object.value is None or not pair.object.value[0].isdigit():
        yield from (f"{kind} named: {word}" for word in words[:_LONGEST_SEQUENCE])
        yield f"{kind} name ends: {' '.join(words[-1:])}"
    tokens, head = sentence.locate(pair.object)
    yield f"{kind} after: {sentence.join('lemma', tokens.start - 1, tokens.start)}"
    yield f"{kind} before: {sentence.join('lemma', tokens.stop, tokens.stop + 1)}"
    above = _governors(sentence.parse, head)
    for depth in range(1, min(len(above), 3) + 1):
        yield f"{kind} under: {' '.join(sentence.forms['lemma'][index] for index in above[:depth])}"


def wording(sentence: Sentence, pair: Pair) -> str:
    """The words that join a pair, for people to read: "SUBJECT played for OBJECT". Empty if there are none, or many."""
    parse, (tokens, head) = sentence.parse, sentence.locate(pair.object)
    own, source = (range(0), -1) if pair.apart else sentence.locate(pair.subject)
    path = _governors(parse, head)[:2] if pair.apart else parse.path(source, head)
    joining = [i for i in path if i not in own and i not in tokens and parse.tokens[i].pos != "PROPN"]
    words = {index: sentence.forms["word"][index] for index in joining}
    words |= {source: "SUBJECT. …" if pair.apart else "SUBJECT", head: "OBJECT"}
    return " ".join(words[index] for index in sorted(words)) if 0 < len(joining) <= _LONGEST_WORDING else ""


def _ordered(sentence: Sentence, pair: Pair) -> tuple[str, range, range]:
    subject, filler = sentence.locate(pair.subject)[0], sentence.locate(pair.object)[0]
    return (">", subject, filler) if subject.start <= filler.start else ("<", filler, subject)


def _conjunctions(sentence: Sentence, pair: Pair) -> Iterator[str]:
    order, first, second = _ordered(sentence, pair)
    frame, gap = order.join(pair.kinds), max(second.start - first.stop, 0)
    yield f"{frame} gap {gap.bit_length()}"
    if gap <= _LONGEST_SEQUENCE:
        yield f"{frame} tags: {sentence.join('tag', first.stop, second.start)}"
        middle = sentence.join("word", first.stop, second.start)
        for width in (0, 1, 2):
            left = sentence.join("word", first.start - width, first.start)
            yield f"{frame}: {left} _ {middle} _ {sentence.join('word', second.stop, second.stop + width)}"
    for width in range(1, min(gap, 3) + 1):
        yield f"{frame} opens: {sentence.join('word', first.stop, first.stop + width)}"
        yield f"{frame} closes: {sentence.join('word', second.start - width, second.start)}"


def _dependencies(sentence: Sentence, pair: Pair) -> Iterator[str]:
    parse, frame = sentence.parse, "-".join(pair.kinds)
    heads = sentence.locate(pair.subject)[1], sentence.locate(pair.object)[1]
    steps = _without_lists(parse.pattern(*heads))
    arcs, lemmas = steps[::2], steps[1::2]
    yield f"{frame} path length {min(len(arcs), _LONGEST_PATH + 1)}"
    if len(arcs) > _LONGEST_PATH:
        return
    path = f"{frame} path: {' '.join(steps)}"
    yield from (path, f"{frame} arcs: {' '.join(arcs)}")
    yield from (f"{frame} via: {lemma}" for lemma in lemmas)
    yield from (f"{frame} step: {' '.join(steps[index : index + 3])}" for index in range(len(steps) - 2))
    for side, mention, head in zip(("subject", "object"), (pair.subject, pair.object), heads, strict=True):
        own = sentence.locate(mention)[0]
        for child in [child for child in parse.children[head] if child not in own][:3]:
            yield f"{path} {side} >{parse.tokens[child].dep} {sentence.forms['lemma'][child]}"


def _without_lists(steps: Sequence[str]) -> list[str]:
    """The third team in a list is joined to its player as the first is."""
    kept = list(steps)
    while len(kept) > 2 and kept[-1] == ">conj":
        del kept[-2:]
    while len(kept) > 2 and kept[0] == "<conj":
        del kept[:2]
    return kept


def _governors(parse: Parse, head: int) -> list[int]:
    return [index for index in parse.ancestry(head)[1:] if parse.tokens[index].pos != "PROPN"]
