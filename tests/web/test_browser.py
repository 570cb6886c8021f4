"""The pages in real Chromium, against a real server."""

import os
import re
import shutil
import threading

import pytest
from playwright.sync_api import expect, sync_playwright

from factwell import Document
from factwell.web import Server

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PATIENCE_MS = 60_000

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH, or its path in CHROMIUM")
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def page(browser, examples):
    server = Server(examples.path, port=0)
    serving = threading.Thread(target=server.run)
    serving.start()
    page, faults = browser.new_page(base_url=server.url), []
    page.set_default_timeout(PATIENCE_MS)
    page.on("request", lambda request: request.url.startswith(server.url) or faults.append(request.url))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))
    yield page
    page.close()
    server.stop()
    serving.join()
    assert faults == []


def test_search_follow_a_quote_reject_split_and_rebuild(page, examples):
    born = examples.ask("ada-vole", "date_of_birth")[0].steps[0].fact
    page.goto("/")
    page.get_by_placeholder("A person, an organisation or a place").press_sequentially("ada v")
    page.get_by_role("option", name="Ada Vole").click()
    expect(page.locator("h1")).to_have_text("Ada Vole")

    page.locator(f"#fact-{born.id} blockquote a").first.click()
    expect(page.locator(".text .focused")).to_have_text(born.evidence[0].quote)
    expect(page.locator(".text .focused")).to_be_in_viewport()
    page.go_back()

    page.locator(f"#fact-{born.id}").get_by_role("button", name="Reject").click()
    expect(page.locator(f"#rejected #fact-{born.id}")).to_be_visible()

    page.get_by_role("link", name="Split…").click()
    page.wait_for_url("**/split")
    page.locator("input[value=speaker-vole]").check()
    page.get_by_role("button", name="Split off").click()
    expect(page.locator("#toast")).to_contain_text("Split: Ada Vole")

    edited = examples.document(born.evidence[0].document)
    edited = Document(edited.id, f"A new first line.\n\n{edited.text}", edited.title, edited.date, edited.origin)
    assert examples.build([edited, Document("later", "Idris Quill lives in Lyon.")]).read == 2

    page.goto("/entities/ada-vole")
    expect(page.locator("#rejected")).to_contain_text("2 Mar 1968")
    expect(page.locator("section", has_text="Others of this name").locator(".hit")).to_have_count(1)
    page.goto("/review/judgements")
    expect(page.locator(".judgement", has_text="in force")).to_have_count(2)


def test_the_queues_are_worked_by_keyboard(page, examples):
    page.goto("/review")
    ids = page.locator(".card").evaluate_all("cards => cards.map(card => card.dataset.id)")
    for key in "ajrru":
        page.keyboard.press(key)
    for _ in ids[3:]:
        page.keyboard.press("j")
    expect(page.locator(".card").nth(len(ids))).to_have_class(re.compile("current"))
    assert [(each.kind, each.facts) for each in examples.judgements()] == [("reject", (ids[2],)), ("accept", (ids[0],))]

    entities = len(list(examples.entities()))
    page.goto("/review/namesakes")
    page.keyboard.press("m")
    expect(page.locator(".outcome").first).to_have_text("merged")
    assert len(list(examples.entities())) < entities


def test_the_picture_grows_and_the_pickers_connect(page):
    page.goto("/entities/niels-vole")
    page.locator(".picture").get_by_role("button", name="Ada Vole").locator("circle").click()
    expect(page.locator(".picture").get_by_role("link", name="Open Ada Vole")).to_be_visible()
    expect(page.locator(".picture").get_by_role("button", name="Brightwater Systems")).to_be_visible()
    page.get_by_role("link", name="Connect to…").click()
    page.wait_for_url("**/connect?*")
    page.get_by_placeholder("Another name").press_sequentially("brightw")
    page.keyboard.press("Enter")
    expect(page.locator(".chain .route").first).to_contain_text("Brightwater Systems")


def test_no_page_is_wider_than_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    pages = ("", "entities/ada-vole", "facts", "document?id=wire-102", "review", "connect?first=Niels&second=Lyon")
    for address in pages:
        page.goto(f"/{address}")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), address
