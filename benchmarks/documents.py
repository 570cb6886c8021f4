"""How faithfully and how fast documents are loaded.

python benchmarks/documents.py --data FOLDER [--locales /usr/share/locale]

FOLDER holds text/news.jsonl.gz and labelled/dev.jsonl.gz. Times are CPU time.
"""

import argparse
import gettext
import sys
import tempfile
import time
from collections import Counter
from itertools import islice
from pathlib import Path

import pypdfium2

from factwell.documents import load
from factwell.documents.language import english_words, is_foreign
from factwell.documents.prose import one_line
from factwell.reading.sentences import split_sentences
from factwell.records import Document
from factwell.tables import read_json_lines

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from typesetting import STYLES, typeset

LANGUAGES = ["de", "es", "fi", "fr", "it", "ja", "nl", "pl", "pt", "ru", "sv", "tr", "vi", "zh_CN"]


def our_text(path: Path) -> str:
    return "\n\n".join(item.text for item in load(path) if isinstance(item, Document))


def pdfium_text(path: Path) -> str:
    """The baseline: PDFium's own text, with lines joined and line-end hyphens dropped."""
    pages = (page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path))
    return " ".join(" ".join(pages).replace("\ufffe", "").split())


def measure_pdfs(texts: list[str]) -> None:
    # The standard fonts have Western letters only.
    articles = [
        [one_line(line) for line in text.encode("cp1252", "ignore").decode("cp1252").split("\n") if line.strip()]
        for text in texts
    ]
    reports = [[line for article in articles[at : at + 6] for line in article] for at in range(0, len(articles), 6)]
    print(f"{'Sentences read back exactly':38}{'factwell':>10}{'PDFium':>10}{'words/s':>10}{'PDFium':>10}")
    english_words()
    for name, style in STYLES.items():
        found: Counter[object] = Counter()
        seconds = dict.fromkeys((our_text, pdfium_text), 0.0)
        total = words = 0
        for report in reports:
            sentences = [line[start:end] for line in report for start, end in split_sentences(line)]
            total, words = total + len(sentences), words + sum(len(line.split()) for line in report)
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "report.pdf")
                path.write_bytes(typeset("The week's news", report, style))
                for extract in seconds:
                    started = time.process_time()
                    text = extract(path)
                    seconds[extract] += time.process_time() - started
                    found[extract] += sum(sentence in text for sentence in sentences)
        shares = "".join(f"{found[extract] / total:10.1%}" for extract in seconds)
        print(f"{name:38}{shares}" + "".join(f"{words / spent:10,.0f}" for spent in seconds.values()))
    print(f"of {total:,} sentences in each layout")


def measure_language(english: list[str], locales: Path | None) -> None:
    for name, texts in {
        "English documents": english,
        "in capitals": [text.upper() for text in english],
        "their first 100 characters": [text[:100] for text in english],
    }.items():
        started = time.process_time()
        refused = sum(map(is_foreign, texts))
        each = (time.process_time() - started) / len(texts) * 1e6
        print(f"{name}: {refused} of {len(texts):,} refused, {each:.0f} µs each")
    if locales:
        foreign = [text for language in LANGUAGES for text in islice(translations(locales / language), 100)]
        print(
            f"foreign messages of 200 characters or more: {sum(map(is_foreign, foreign))} of {len(foreign):,} refused"
        )


def translations(folder: Path) -> list[str]:
    """The longer messages of installed programs, which are the foreign prose that every Linux machine has."""
    texts = []
    for path in sorted(folder.glob("LC_MESSAGES/*.mo")):
        with path.open("rb") as file:
            try:
                catalogue = gettext.GNUTranslations(file)._catalog
            except (ValueError, LookupError):
                continue
        texts += [
            text for key, text in catalogue.items() if key and key != text and len(text) > 200 and "--" not in text
        ]
    return texts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--locales", type=Path)
    parser.add_argument("--articles", type=int, default=60)
    parser.add_argument("--skip", type=int, default=1000, help="articles to pass over; rules were tuned on the first")
    arguments = parser.parse_args()
    news, dev = (
        [record["text"] for _, record in read_json_lines(arguments.data / name)]
        for name in ("text/news.jsonl.gz", "labelled/dev.jsonl.gz")
    )
    measure_pdfs(news[arguments.skip : arguments.skip + arguments.articles])
    measure_language(news + dev, arguments.locales)


if __name__ == "__main__":
    main()
