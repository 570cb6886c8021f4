"""A small invented world in which each person has a main profession and a lesser one."""

import json
import random
from dataclasses import dataclass
from pathlib import Path

import pytest

from factwell.ranking.rankers import Pair, RankingEvidence

TRADES = {"Actor": "starring", "Composer": "music by", "Architect": "designed by", "Novelist": "written by"}
ABOUT = {
    "Actor": "An actor performs roles in films.",
    "Composer": "A composer creates symphonies.",
    "Architect": "An architect plans buildings.",
    "Novelist": "A novelist publishes books.",
}


@dataclass(frozen=True)
class World:
    graph: Path
    abstracts: Path
    texts: Path
    labels_file: Path
    labels: list[Pair]
    unseen: list[Pair]

    def evidence(self) -> RankingEvidence:
        return RankingEvidence("profession", [self.graph], [self.abstracts], [self.texts])

    @property
    def options(self) -> list[str]:
        return ["--graph", str(self.graph), "--abstracts", str(self.abstracts), "--texts", str(self.texts)]


@pytest.fixture(scope="session")
def world(tmp_path_factory) -> World:
    chance, folder = random.Random(0), tmp_path_factory.mktemp("world")
    triples, abstracts, texts, pairs = [], dict(ABOUT), [], []
    for number in range(60):
        name = " ".join("".join(chance.choices("aeioulmnrst", k=6)).title() for _ in range(2))
        main, lesser = chance.sample(sorted(TRADES), 2)
        triples += [(name, "profession", main), (name, "born in", f"Town {number % 7}")]
        triples += [(f"Work {number}.{n}", TRADES[main], name) for n in range(3)]
        abstracts[name] = f"{name} is a {main.lower()} known for {ABOUT[main].split()[-1]}"
        texts.append(f"The {main.lower()} {name} spoke on Monday.")
        if number % 3:
            triples.append((name, "profession", lesser))
            pairs += chance.sample([Pair(name, main, 7), Pair(name, lesser, 0)], 2)
    files = {
        "graph.tsv": ["\t".join(triple) for triple in triples],
        "abstracts.jsonl": [json.dumps({"id": name, "text": text}) for name, text in abstracts.items()],
        "texts.txt": texts,
        "profession.train": [f"{pair.subject}\t{pair.object}\t{pair.score}" for pair in pairs[:60]],
    }
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
    return World(*(folder / name for name in files), pairs[:60], pairs[60:])


@pytest.fixture(scope="session")
def evidence(world):
    with world.evidence() as loaded:
        yield loaded
