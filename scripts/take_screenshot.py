"""Retake docs/screenshot.png from the examples: `scripts/run python scripts/take_screenshot.py`.

It needs the dev extra and Chromium on PATH. The picture in the docs has the fonts Inter and Charis SIL.
"""

import os
import shutil
import tempfile
import threading
from pathlib import Path

from playwright.sync_api import sync_playwright

from factwell import KnowledgeBase
from factwell.web import Server

ROOT = Path(__file__).resolve().parent.parent
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, KnowledgeBase(Path(folder, "examples.db")) as base:
        base.build(ROOT / "examples", workers=1)
        server = Server(base.path, port=0)
        serving = threading.Thread(target=server.run, daemon=True)
        serving.start()
        with sync_playwright() as playwright:
            chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
            browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
            page = browser.new_page(viewport={"width": 1280, "height": 880}, device_scale_factor=1.5)
            page.set_default_timeout(120_000)
            page.goto(f"{server.url}entities/{base.find('Ada Vole')[0].id}")
            page.wait_for_selector(".picture .node")
            page.screenshot(path=ROOT / "docs" / "screenshot.png")
        server.stop()
        serving.join()


if __name__ == "__main__":
    main()
