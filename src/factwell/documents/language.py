"""Whether a text is plainly not in English. In doubt it is read: a list of names has no language."""

import re
from collections.abc import Container
from functools import cache

# Left out are those common in other languages too, such as "a", "in", "is", "of", "to" and "was".
_FUNCTION_WORDS = re.compile(
    r"\b(?:the|and|that|with|from|this|which|were|has|have|been|his|she|they|their|its|who|said|would|you|not)\b"
)
_WORD = re.compile(r"[^\W\d_]+")
_ADDRESS = re.compile(r"(?<!\S)\S*[@/\\_=]\S*")
_UNCASED_SCRIPT = re.compile("[\u0590-\u1cff\u3040-\ud7af]")
_CASED_SCRIPT = re.compile("[\u0370-\u058f]")
_SAMPLE = 1000


@cache
def english_words() -> Container[str]:
    """Lower-case words. Loading them takes 0.2 s, so only doubtful cases ask."""
    from spellchecker import SpellChecker

    return frozenset(SpellChecker(language="en").word_frequency.keys())


def is_foreign(text: str) -> bool:
    if len(_FUNCTION_WORDS.findall(text[:300].lower())) >= 3:  # Whatever follows, the opening is worth reading.
        return False
    if len(text) > 3 * _SAMPLE:  # A cover, a quotation or an abstract may be in another language.
        text = " ".join(text[at : at + _SAMPLE] for at in (0, (len(text) - _SAMPLE) // 2, len(text) - _SAMPLE))
    if len(_FUNCTION_WORDS.findall(text.lower())) * 150 >= len(text):
        return False
    words = _WORD.findall(_ADDRESS.sub(" ", text))
    other_script = len(_UNCASED_SCRIPT.findall(text)) + len(_CASED_SCRIPT.findall(text))
    if other_script >= 15 and other_script > 2 * sum(len(word) for word in words if word.isascii()):
        return True
    # Capitalised words may be names, and short ones their particles.
    common = {word for word in words if len(word) > 3 and word.islower()}
    if len(common) < 8:
        return False
    return sum(word in english_words() for word in common) < 0.45 * len(common)
