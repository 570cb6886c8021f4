"""Write reading/given_names.txt: the given names that biographies follow with "he" or with "she", nearly always.

python scripts/make_given_names.py data/text/encyclopedia.jsonl.gz
"""

import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

from factwell.reading.antecedents import plain_words
from factwell.reading.pronouns import GIVEN_NAMES, PRONOUNS
from factwell.tables import read_json_lines

HEADER = "# Written by scripts/make_given_names.py, from counts in Wikipedia's biographies: don't edit.\n"
LEAST_PEOPLE, LEAST_SHARE = 2, 0.95


def main(corpus: Path) -> None:
    people = defaultdict(Counter)
    for _, record in read_json_lines(corpus):
        title, _, body = record["text"].partition("\n\n")
        name = plain_words(title.partition(" (")[0])
        used = {PRONOUNS[word] for word in re.findall(r"\b(?:he|she|his|her)\b", body.lower())}
        if len(used) == 1 and len(name) > 1 and len(name[0]) > 1 and re.search(r"\([^)]*\d{4}", body[:150]):
            people[name[0]].update(used)
    lines = [
        f"{name} {pronoun}\n"
        for name, counts in sorted(people.items())
        for pronoun, count in counts.items()
        if count >= LEAST_PEOPLE and count >= LEAST_SHARE * counts.total()
    ]
    GIVEN_NAMES.write_text(HEADER + "".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
