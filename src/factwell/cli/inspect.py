"""Commands that list what a knowledge base holds."""

from dataclasses import asdict

from factwell.cli.common import DEFAULT_KB, JsonOption, KbOption, one_line, print_json
from factwell.knowledge_base import KnowledgeBase
from factwell.schema import Schema


def status(kb: KbOption = DEFAULT_KB, json: JsonOption = False) -> None:
    """Count a knowledge base's documents, entities and facts."""
    with KnowledgeBase(kb) as base:
        summary = base.status()
    if json:
        print_json(asdict(summary))
        return
    print(one_line(f"{summary.path} (format {summary.format})"))
    if not summary.complete:
        print("A build is running or was stopped. Run it again to finish it.")
    print(f"{'documents':24}{summary.documents:>10,}")
    for heading, counts in (("entities", summary.entities), ("accepted facts", summary.facts)):
        print(f"{heading:24}{sum(counts.values()):>10,}")
        for name, count in counts.items():
            print(f"  {name:22}{count:>10,}")
    print(f"{'conflicting facts':24}{summary.conflicts:>10,}\n{'doubtful facts':24}{summary.doubtful:>10,}")
    for name, relations in summary.models.items():
        print(one_line(f"model {name}: {', '.join(relations)}"))


def documents(kb: KbOption = DEFAULT_KB, json: JsonOption = False) -> None:
    """List the documents: id, date and title, separated by tabs."""
    with KnowledgeBase(kb) as base:
        headings = base.documents()
    if json:
        print_json([heading._asdict() for heading in headings])
        return
    for heading in headings:
        print(*(one_line(field or "") for field in (heading.id, heading.date, heading.title)), sep="\t")


def relations(kb: KbOption = DEFAULT_KB) -> None:
    """List the relations that can be asked, with their inverses."""
    with KnowledgeBase(kb) as base:
        schema = base.schema if kb.exists() else Schema.builtin()
    for relation in schema:
        inverse = f" (inverse: {relation.inverse})" if relation.inverse else ""
        print(f"{relation.name:22}{one_line(relation.description)}{inverse}")
