"""Small, invented TAC files."""

import random
from pathlib import Path

NEWSWIRE = """<DOC    id="ENG_NW_000001_20130102_F0000000A">
<DATE_TIME>2013-01-02T09:30:00</DATE_TIME>
<HEADLINE>
New chief for sensor maker
</HEADLINE>
<TEXT>
<P>
Ada Vole is the chief executive of Brightwater Systems. Ada Vole was born
on 2 March 1968.
</P>
<P>
Ada Vole is married to Tom Reed. Brightwater Systems is based in Lyon, France.
</P>
</TEXT>
</DOC>
"""
FORUM = """<doc id="ENG_DF_000001_20150102_G0000000A">
<headline>
Maps &amp; their makers
</headline>
<post author="vole99" datetime="2015-01-02T09:30:00" id="p1">
<quote orig_author="reed">Tom Reed was born in Paris.</quote>
Tom Reed is married to Ada Vole. Tom Reed was born in Dayton, Ohio.
</post>
</doc>
"""
NEWSWIRE_ID, FORUM_ID = "ENG_NW_000001_20130102_F0000000A", "ENG_DF_000001_20150102_G0000000A"
RAW = {NEWSWIRE_ID: NEWSWIRE, FORUM_ID: FORUM}


def write(path: Path, *lines: str) -> Path:
    """`|` stands for a tab."""
    path.write_text("".join(line.replace("|", "\t") + "\n" for line in lines), encoding="utf-8")
    return path


def entry_point(name: str, document: str, raw: str) -> str:
    begin = raw.index(name)
    return f"<name>{name}</name><docid>{document}</docid><beg>{begin}</beg><end>{begin + len(name) - 1}</end>"


def query(query_id: str, entry: str, kind: str, *slots: str) -> str:
    hops = "".join(f"<slot{hop}>{slot}</slot{hop}>" for hop, slot in enumerate(slots))
    return f'<query id="{query_id}">{entry}<enttype>{kind}</enttype>{hops}</query>'


def write_queries(path: Path, *queries: str) -> Path:
    return write(path, "<query_set>", *queries, "</query_set>")


def invented_name(chance: random.Random) -> str:
    return " ".join(
        "".join(chance.choice("bdgklmnprstv") + chance.choice("aeiou") for _ in "123").title() for _ in "12"
    )


def write_evaluation(
    folder: Path, year: int, precisions: tuple[float, ...], queries: int = 16
) -> tuple[list[Path], Path]:
    """Runs in the layout of 2013 or 2014, from systems that err independently, and their key."""
    chance = random.Random(year)
    runs: list[list[str]] = [[] for _ in precisions]
    key = set()
    for number in range(queries):
        for slot, count in (("per:children", 2), ("per:city_of_birth", 1)):
            question = f"SF{year % 100}_ENG_{number:03}|{slot}"
            for answer, truth in enumerate([invented_name(chance) for _ in range(count)], 1):
                for team, (lines, precision) in enumerate(zip(runs, precisions, strict=True)):
                    right = chance.random() < precision
                    filler, start = (truth, 100 * answer) if right else (invented_name(chance), chance.randrange(900))
                    mention, sentence, document = f"{start}-{start + 12}", f"{start}-{start + 60}", f"D{number}"
                    if year == 2013:
                        cited, judgements = f"{document}|{filler}|{mention}|0-5|{sentence}", "C|C|C|{}"
                    else:
                        cited, judgements = f"{document}:{sentence}|{filler}|{document}:{mention}", "{}|C"
                    lines.append(f"{question}|SFV{year}_{team:02}_1_{len(lines) + 1}|{cited}|0.8")
                    verdict = judgements.format("C" if right else "W")
                    key.add(f"1|{question.replace('|', ':')}|{cited}|{verdict}|{answer * right}")
    paths = [write(folder / f"{year}-{team}.tsv", *lines) for team, lines in enumerate(runs)]
    return paths, write(folder / f"{year}-key.tsv", *sorted(key))
