"""Split text into sentences, in linear time and however its lines are wrapped."""

import re
from collections.abc import Iterator
from itertools import pairwise

from factwell.records import Span


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_NEWLINE = r"(?>\r{0,2}\n|\r)"  # CRLF that was converted twice is CR CR LF
_PARAGRAPH_BREAK = re.compile(rf"(?<!\r){_NEWLINE}[^\S\r\n]*{_NEWLINE}|[\f\u2029]|(?<=\S) {{12,}}(?=\S)")
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_BULLET = re.compile(r"[•·▪◦*]\s|-\s+[A-Z]")
_NUMBERED = re.compile(r"(\d{1,2})[.)]\s+[A-Z]")
_FIELD = re.compile(r"[A-Z][\w-]{1,15}:\s")
_STOP = re.compile(r"(?<![.!?…])[.!?…]+[\"'”’)\]]{0,4}\.?(?:\[\d{1,3}\]){0,5}(?=\s+[\"'“‘(\[]{0,3}(\w{1,12})(\.?))")
_LAST_WORD = re.compile(r"[\w.]*\Z")
_INITIALS = re.compile(r"(?:[^\W\d]{1,2}\.)+[^\W\d]|[^\W\d]")
_BEFORE_A_NAME = _words(
    "mr mrs ms mx dr drs prof sen sens rep reps gov gen lt col maj capt cpt sgt cpl pvt pfc spc adm cmdr cdr brig "
    "rev fr hon rt pres supt det insp ald amb atty messrs mme mlle st mt ft v vs cf"
)
_MAY_END_A_SENTENCE = _words(
    "inc corp co ltd bros jr sr esq dept univ assn ave blvd rd no nos vol ca approx est etc plc pty pte jan feb mar "
    "apr jun jul aug sep sept oct nov dec calif fla mass penn wash ill mich minn conn ariz colo"
)
_OPENERS = _words(
    "the a an he she it they we i his her its their our this that these those there in on at as after before but "
    "however when while since if for from with by according during although both mr mrs ms dr"
)
_JOINERS = _words("of the and for in at by to with a an or from on as is was")
_NARROWEST_WRAP = 50


def split_sentences(text: str) -> list[Span]:
    return [sentence for paragraph in split_paragraphs(text) for sentence in paragraph]


def split_paragraphs(text: str) -> Iterator[list[Span]]:
    """Give the sentences of each paragraph. A heading or a list item is a paragraph."""
    start = 0
    for gap in _PARAGRAPH_BREAK.finditer(text):
        yield from (_sentences(text, block) for block in _blocks(text, start, gap.start()))
        start = gap.end()
    yield from (_sentences(text, block) for block in _blocks(text, start, len(text)))


def _blocks(text: str, start: int, end: int) -> Iterator[Span]:
    lines = list(_LINE.finditer(text, start, end))
    if not lines:
        return
    width = max((len(line[0]) for line in lines if not _ends_in_address(line[0])), default=0)
    numbers = {int(item[1]) for line in lines if (item := _NUMBERED.match(line[0]))}
    first = lines[0].start()
    for line, following in pairwise(lines):
        if _opens_item(line[0], following[0], numbers) or _breaks_on_purpose(line[0], following[0], width):
            yield Span(first, line.end())
            first = following.start()
    yield Span(first, lines[-1].end())


def _ends_in_address(line: str) -> bool:
    """A word too long to wrap sticks out past the margin."""
    return len(line.rsplit(maxsplit=1)[-1]) >= 40


def _opens_item(line: str, following: str, numbers: set[int]) -> bool:
    """A number with no neighbour in the list may only end a wrapped sentence: "on April / 19. The leak"."""
    if item := _NUMBERED.match(following):
        return line[-1] in ".:;" or not numbers.isdisjoint((int(item[1]) - 1, int(item[1]) + 1))
    return bool(_BULLET.match(following))


def _breaks_on_purpose(line: str, following: str, width: int) -> bool:
    """Wrapping fills each line, so one that stops far short of the others was ended by its author."""
    if _FIELD.match(line) and _FIELD.match(following):
        return True
    if width < _NARROWEST_WRAP or not following[0].isupper() or line[-1] in ",-–(&.":
        return False
    next_word = following.split(maxsplit=1)[0]
    return len(line) + len(next_word) < 0.6 * width and line.rsplit(maxsplit=1)[-1] not in _JOINERS


def _sentences(text: str, block: Span) -> list[Span]:
    sentences, start = [], block.start
    for stop in _STOP.finditer(text, *block):
        if stop.start() > start and _ends_sentence(text, start, stop):
            sentences.append(Span(start, stop.end()))
            start = stop.end()
            while text[start].isspace():
                start += 1
    return [*sentences, Span(start, block.end)]


def _ends_sentence(text: str, start: int, stop: re.Match[str]) -> bool:
    following, is_abbreviated = stop[1], bool(stop[2])
    if following[0].islower():
        return False
    if stop[0] == "!":  # Yahoo! Japan
        return following.lower() in _OPENERS
    if stop[0] != ".":
        return True
    last = _LAST_WORD.search(text, max(start, stop.start() - 12), stop.start())
    word = last[0].lower() if last else ""
    if word in _BEFORE_A_NAME or (word.isdigit() and stop.start() - start <= 2):
        return False
    if word in _MAY_END_A_SENTENCE or _INITIALS.fullmatch(word):
        return following.lower() in _OPENERS and not (is_abbreviated and len(following) == 1)
    return True
