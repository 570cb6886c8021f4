"""How soon pages and judgements answer, beside the cost of deriving every fact again.

    python benchmarks/web.py --kb news.db [--name "United States"]

It works on a copy. Requests go through the whole application in this process, without a socket. Each figure is
the median of its runs in milliseconds, of CPU time and by the clock; "first" is the CPU time of the first run.
"""

import argparse
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

from fastapi.testclient import TestClient

from factwell import KnowledgeBase
from factwell.building.derivation import derive
from factwell.store.browsing import Filter
from factwell.web import create_app


def measure(label: str, actions: Iterable[Callable[[], object]]) -> None:
    cpu, clock = [], []
    for action in actions:
        started = time.process_time(), time.perf_counter()
        action()
        cpu.append(1000 * (time.process_time() - started[0]))
        clock.append(1000 * (time.perf_counter() - started[1]))
    figures = (statistics.median(cpu), cpu[0], max(cpu), statistics.median(clock))
    print(f"{label[:52]:<52}" + "".join(f"{figure:9,.0f}" for figure in figures), flush=True)


def run(base: KnowledgeBase, client: TestClient, name: str, runs: int) -> None:
    def get(address: str) -> None:
        client.get(address).raise_for_status()

    def judge(fact: str) -> None:
        made.append(client.post("/api/judgements", json={"kind": "reject", "fact": fact}).raise_for_status().json())

    hub, made = base.find(name)[0], []
    people = base.store.browsing.best_known(["PER"], 20)
    status, about = base.status(), sum(base.store.browsing.count(Filter(hub.id)).values())
    print(f"{status.documents:,} documents, {sum(status.facts.values()):,} accepted facts, {about:,} about {hub.name}")
    print(f"{'':<52}{'CPU':>9}{'first':>9}{'most':>9}{'clock':>9}")
    typed = [f"/api/search?{urlencode({'q': name[:size]})}" for size in range(1, len(name) + 1)]
    measure(f"search, after each letter of {name}", [partial(get, address) for address in typed])
    for address in (
        f"/api/search?{urlencode({'q': name[::-1]})}",
        f"/entities/{hub.id}",
        f"/api/entities/{hub.id}/neighbourhood",
        f"/entities/{people[0]}",
        "/",
        "/facts",
        f"/facts?entity={hub.id}",
        "/documents",
        f"/document?{urlencode({'id': base.documents()[0].id})}",
        f"/connect?first_id={people[0]}&second_id={people[-1]}",
        "/review",
        "/review/namesakes",
    ):
        measure(address, [partial(get, address)] * runs)
    for label, chosen in (("the queue's first facts", Filter()), (f"facts about {people[0]}", Filter(people[0]))):
        facts = [fact for fact in map(base.store.drafts.get, base.store.browsing.fact_ids(chosen, "doubt", 10)) if fact]
        measure(f"reject {label}", [partial(judge, fact.id) for fact in facts])
    settled = facts_digest(base)
    measure("baseline: derive every fact again", [partial(derive, base.store)])
    same = facts_digest(base) == settled
    measure("undo each rejection", [partial(client.delete, f"/api/judgements/{judgement['id']}") for judgement in made])
    print(f"The derivation gave {'the same' if same else 'OTHER'} facts.")


def facts_digest(base: KnowledgeBase) -> int:
    """Equal before and after a derivation, if this version of factwell built the file."""
    return sum(map(hash, base.store.database.rows("SELECT * FROM facts")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kb", type=Path, required=True)
    parser.add_argument("--name", default="United States", help="an entity with many facts")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        KnowledgeBase(shutil.copy(options.kb, folder)) as base,
        TestClient(create_app(base.path), base_url="http://localhost") as client,
    ):
        run(base, client, options.name, options.runs)


if __name__ == "__main__":
    main()
