"""CPU time and peak memory of pertinence over generated graphs, beside merely reading the file in Python.

    python benchmarks/ranking_scale.py --millions 5 50

A graph has a person for each 50 triples, as Wikidata roughly has, 200 professions and 839 skewed predicates. Half its
edges touch a person. Each size runs in a process of its own, and its files are deleted afterwards.
"""

import argparse
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import duckdb

from factwell.ranking.evidence import RankingEvidence

PAPER_MILLIONS = 234
_GRAPH = """
    SELECT if(kind < 40, 'Person ' || a % $people, 'Thing ' || a % ($people * 5)),
        if(kind < 3, 'profession', 'predicate ' || floor(839 * pow(c % 10000 / 10000, 3))::INT),
        CASE WHEN kind < 3 THEN 'Profession ' || floor(200 * pow(b % 10000 / 10000, 2))::INT
             WHEN kind < 90 THEN 'Thing ' || b % ($people * 5) ELSE 'Person ' || b % $people END
    FROM (SELECT i % 100 AS kind, hash(i) AS a, hash(i + $size) AS b, hash(i + 2 * $size) AS c FROM range($size) t(i))
"""


def generate(path: Path, size: int) -> None:
    query = f"COPY ({_GRAPH}) TO $path (DELIMITER '\t', HEADER false)"
    duckdb.connect().execute(query, {"size": size, "people": size // 50, "path": str(path)})


def pertinence(path: Path) -> tuple[float, float]:
    """CPU seconds, from opening the file to every profession's top 100, and peak gigabytes."""
    started = time.process_time()
    with RankingEvidence("profession", [path]) as evidence:
        tops = [evidence.pertinence.top(number, 100) for number in range(len(evidence.graph.objects))]
    assert all(tops)
    return time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def split_lines(path: Path) -> float:
    started = time.process_time()
    with path.open(encoding="utf-8") as lines:
        for line in lines:
            line.split("\t")
    return time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--millions", nargs="+", type=float, default=[5, 50])
    for millions in parser.parse_args().millions:
        with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, get_context("spawn")) as pool:
            path = Path(folder, "graph.tsv")
            generate(path, int(millions * 1e6))
            seconds, peak = pool.submit(pertinence, path).result()
            print(
                f"{millions:g} million triples: {seconds:.1f} CPU s ({seconds / millions:.2f} a million), "
                f"{peak:.2f} GB; splitting its lines: {split_lines(path):.1f} s; "
                f"so {PAPER_MILLIONS} million: {seconds / millions * PAPER_MILLIONS / 60:.0f} CPU minutes",
                flush=True,
            )


if __name__ == "__main__":
    main()
