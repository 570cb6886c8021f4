"""Time a whole default build, stage by stage, beside spaCy's stock pipeline on the same documents and cores.

    python benchmarks/build.py data/text/news.jsonl.gz --first 1500 --add 10

Times are CPU seconds of all processes, and memory is the peak of their sum.
"""

import argparse
import cProfile
import json
import pstats
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import suppress
from itertools import islice
from pathlib import Path

import loky
import psutil

from factwell import Document, KnowledgeBase
from factwell.reading.syntax_model import locate
from factwell.tables import read_json_lines

PROFILED_DOCUMENTS = 60
READING_PARTS = {
    "encoder": ("network.py", "encode"),
    "pairs": ("network.py", "relate"),
    "coreference": ("coreference.py", "resolve"),
    "word pieces": ("pieces.py", "split_pieces"),
    "parsing": ("syntax.py", "parse"),
}


class Meter:
    """Samples this process and its children."""

    def __enter__(self):
        self._seconds, self._lock, self._done = {}, threading.Lock(), threading.Event()
        self.peak, self.stages, self._stage = 0, Counter(), "Starting"
        self._started, self._first = time.perf_counter(), self._sample()
        self._last = self._first
        threading.Thread(target=self._watch, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.progress("Done")
        self._done.set()
        self.wall, self.cpu = time.perf_counter() - self._started, self._last - self._first

    def progress(self, stage, *_):
        if stage != self._stage:
            now = self._sample()
            self.stages[self._stage] += now - self._last
            self._stage, self._last = stage, now

    def _watch(self):
        while not self._done.wait(0.5):
            self._sample()

    def _sample(self):
        with self._lock:
            memory = 0
            for process in [psutil.Process(), *psutil.Process().children(recursive=True)]:
                with suppress(psutil.Error):
                    self._seconds[process.pid] = sum(process.cpu_times()[:2])
                    memory += process.memory_info().rss
            self.peak = max(self.peak, memory)
            return sum(self._seconds.values())

    def report(self, name, words):
        print(
            f"{name:24}{self.cpu:8.1f} s CPU {self.wall:8.1f} s wall {words / self.cpu:8,.0f} words a CPU second "
            f"{self.peak / 2**20:7,.0f} MB",
            flush=True,
        )


def stock_spacy(texts):
    import spacy

    return sum(len(parsed.ents) for parsed in spacy.load(locate()).pipe(texts, batch_size=32))


def profile_reading(records):
    from factwell.reading.pipeline import Pipeline

    pipeline, profile = Pipeline(), cProfile.Profile()
    documents = [Document("", record["text"]) for record in records]
    pipeline.read(Document("", "Ada Vole was born in Lyon."))  # loads the models
    profile.runcall(lambda: [pipeline.read(document) for document in documents])
    stats = pstats.Stats(profile)
    spent = {(Path(file).name, name): row[3] for (file, _, name), row in stats.stats.items() if "factwell" in file}
    print(
        "Within reading:", ", ".join(f"{part} {spent[key] / stats.total_tt:.0%}" for part, key in READING_PARTS.items())
    )


def write_records(path, records):
    """Give the count of their words."""
    words = 0
    with path.open("w", encoding="utf-8") as file:
        for record in records:
            file.write(json.dumps(record) + "\n")
            words += len(record["text"].split())
    return words


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="JSON Lines")
    parser.add_argument("--first", type=int, help="build only this many documents")
    parser.add_argument("--add", type=int, default=0, help="then add this many more")
    parser.add_argument("--baseline", type=int, help="give spaCy only this many documents")
    parser.add_argument("--ask", default="United States")
    parser.add_argument("--kb", type=Path, help="a new file in which to keep the knowledge base")
    options = parser.parse_args()

    def records(start, stop):
        return islice((record for _, record in read_json_lines(options.corpus)), start, stop)

    with tempfile.TemporaryDirectory() as folder, KnowledgeBase(options.kb or Path(folder, "benchmark.db")) as base:
        words = write_records(Path(folder, "corpus.jsonl"), records(0, options.first))
        with Meter() as build:
            report = base.build(Path(folder, "corpus.jsonl"), progress=build.progress)
        print(f"{report.added:,} documents, {words:,} words, {sum(base.status().facts.values()):,} accepted facts")
        build.report("factwell build", words)
        for stage, seconds in build.stages.items():
            print(f"  {stage:22}{seconds:8.1f} s {seconds / build.cpu:6.1%}")
        print(f"The file holds {base.path.stat().st_size / 2**20:,.0f} MB")

        if options.add:
            write_records(Path(folder, "more.jsonl"), records(report.added, report.added + options.add))
            cpu, wall = command("build", Path(folder, "more.jsonl"), "--kb", base.path)
            print(f"Adding {options.add}: {cpu:.1f} s CPU, {cpu / build.cpu:.1%} of the build's; {wall:.1f} s wall")
        cpu, wall = min(command("ask", options.ask, "--kb", base.path) for _ in range(3))
        print(f"factwell ask {options.ask!r}: {cpu:.2f} s CPU, {wall:.2f} s wall", flush=True)

    texts, cores = [record["text"] for record in records(0, options.baseline or options.first)], loky.cpu_count()
    with loky.ProcessPoolExecutor(cores, env={"OMP_NUM_THREADS": "1"}) as pool, Meter() as baseline:
        list(pool.map(stock_spacy, [texts[core::cores] for core in range(cores)]))
    baseline_words = sum(len(text.split()) for text in texts)
    baseline.report("spaCy en_core_web_sm", baseline_words)
    print(f"factwell takes {build.cpu / words / (baseline.cpu / baseline_words):.2f} times spaCy's time a word")
    profile_reading(records(0, PROFILED_DOCUMENTS))


def command(*arguments):
    """The CPU and wall seconds of a command, start-up included."""
    before, started = psutil.Process().cpu_times(), time.perf_counter()
    subprocess.run([sys.executable, "-m", "factwell", *arguments], check=True, capture_output=True)
    return sum(psutil.Process().cpu_times()[2:4]) - sum(before[2:4]), time.perf_counter() - started


if __name__ == "__main__":
    main()
