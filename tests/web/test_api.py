import csv
import io
import re
import threading
import time
from html import unescape

import lxml.html
import pytest
from fastapi.testclient import TestClient

from factwell import Document, FactwellError, StoreError
from factwell.building.derivation import derive
from factwell.records import Argument, Claim, Reading, Referent, Span
from factwell.web import Server, create_app, updating
from factwell.web.server import token_for
from factwell.web.views.documents import PART

HOME = "http://localhost:8000"
TOKEN = "a-long-enough-token"
BORN = "Ada Vole was born in Aarhus."


def client_of(base, **options):
    return TestClient(create_app(base.path, **options), base_url=HOME)


@pytest.fixture
def client(examples):
    return client_of(examples)


def birth(base):
    return base.ask("ada-vole", "date_of_birth")[0].steps[0].fact


def test_every_kind_of_link_leads_to_a_page_and_none_to_another_host(client, examples):
    examples.reject(birth(examples))
    waiting, kinds = (
        ["/", "/search?q=reed", "/connect?first=Niels+Vole&second=Lyon", "/entities/lyon/compare?other=vole"],
        set(),
    )
    while waiting:
        address = waiting.pop()
        kind = re.sub(r"=[^&]*|#.*|(?<=/entities/)[^/]+|(?<=/facts/)\w+", "", address)
        if kind not in kinds:
            kinds.add(kind)
            response = client.get(address)
            assert response.status_code == 200, address
            if "html" in response.headers["content-type"]:
                links = [link for _, _, link, _ in lxml.html.fromstring(response.text).iterlinks()]
                assert all(re.match("#|/(?!/)", link) for link in links), address
                waiting += [link for link in links if link.startswith("/")]
    assert {"/entities/", "/facts/", "/document?id&at&to&fact", "/review/judgements", "/api/export?format"} <= kinds


def test_every_described_operation_answers(client, examples):
    given = {"q": "vole", "id": "wire-102", "first": "Ada Vole", "second": "Lyon"}
    paths = client.get("/api/openapi.json").json()["paths"]
    assert len(paths) > 12
    for path, methods in paths.items():
        if "get" in methods:
            address = path.replace("{id}", birth(examples).id if "facts" in path else "ada-vole")
            assert client.get(address, params=given).status_code == 200, path


def test_errors_are_described_as_they_are_given(client):
    described = client.get("/api/openapi.json").json()
    for operation in (each for methods in described["paths"].values() for each in methods.values()):
        assert [code for code in operation["responses"] if not code.startswith("2")] == ["default"]
    answer = client.post("/api/judgements", data={"kind": "reject"}).json()
    assert list(answer) == described["components"]["schemas"]["Refusal"]["required"]
    assert "Content-Type" in answer["error"]


def test_documents_are_found_in_any_case_and_by_any_character(base):
    base.store.documents.put([Document("a", "One.", "Ørsted ÉCOLE [draft]*"), Document("b", "Two.", "Straße?^")])
    client = client_of(base)
    for words, ids in [("ørsted école", "a"), ("[DRAFT]*", "a"), ("STRAßE?^", "b"), ("*", "a"), ("?", "b"), ("z", "")]:
        assert "".join(item["id"] for item in client.get("/api/documents", params={"q": words}).json()["items"]) == ids


def test_what_a_person_leads_stands_just_before_their_other_employers(client):
    labels = [group["label"] for group in client.get("/api/entities/ada-vole").json()["groups"]]
    assert labels.count("leader_of") == 1 and labels[labels.index("leader_of") + 1] == "employer"


@pytest.mark.parametrize("typed", ["ada v", "ADA VOLE", "Ada Vóle", "Adda Vole"])
def test_search_finds_a_name_half_typed_or_misspelt(client, typed):
    assert client.get("/api/search", params={"q": typed}).json()[0]["id"] == "ada-vole"


@pytest.mark.parametrize("typed", ["", " ", '"', "a* OR (", "%", "\x00", "NEAR(a b)", "名前", "'; --"])
def test_odd_words_are_only_words(client, typed):
    for address, key in [("/api/search", "q"), ("/search", "q"), ("/facts", "name"), ("/documents", "q")]:
        assert client.get(address, params={key: typed}).status_code == 200
    assert client.get("/connect", params={"first": typed, "second": "Lyon"}).status_code == 200


def test_a_half_typed_name_is_connected_as_its_best_match(client):
    assert 'value="Brightwater Systems"' in client.get("/connect?first=Ada+Vole&second=brightw").text


def test_the_table_pages_through_what_the_download_holds(client, examples):
    query = {"relation": "title", "min_confidence": 0.6, "name": "vol"}
    expected = {f.id for f in examples.facts("title", least_confidence=0.6) if "Vole" in f.subject.name}
    pages = [client.get("/api/facts", params=query | {"limit": 2, "offset": n}).json() for n in range(0, 30, 2)]
    listed = [fact["id"] for page in pages for fact in page["items"]]
    assert len(listed) == pages[0]["total"] > 2 and set(listed) == expected
    download = client.get("/api/export", params=query)
    assert [row["id"] for row in csv.DictReader(io.StringIO(download.content.decode("utf-8-sig")))] == listed


def test_the_queue_gives_the_most_doubtful_first_and_drops_what_is_judged(client):
    queue = client.get("/api/review/facts", params={"limit": 60}).json()
    facts = [doubt["fact"] for doubt in queue["items"]]
    doubts = [0 if fact["status"] == "conflict" else abs(fact["confidence"] - 0.5) for fact in facts]
    assert doubts == sorted(doubts)
    assert client.post("/api/judgements", json={"kind": "reject", "fact": facts[0]["id"]}).status_code == 201
    assert facts[0]["id"] not in [doubt["fact"]["id"] for doubt in client.get("/api/review/facts").json()["items"]]


def test_a_merged_id_redirects_until_the_merge_is_undone(client):
    pair = next(
        p for p in client.get("/api/review/namesakes").json()["items"] if "Reed" in p["first"]["entity"]["name"]
    )
    ids = [pair[side]["entity"]["id"] for side in ("first", "second")]
    judgement = client.post("/api/judgements", json={"kind": "merge", "entities": ids}).json()
    assert len({client.get(f"/entities/{each}").url for each in ids}) == 1
    assert client.delete(f"/api/judgements/{judgement['id']}").status_code == 204
    assert len({client.get(f"/entities/{each}").url for each in ids}) == 2


def test_a_large_knowledge_base_is_derived_again_in_the_background(client, examples, monkeypatch):
    monkeypatch.setattr(updating, "AT_ONCE", 0)
    split = {"kind": "split", "entities": ["ada-vole"], "documents": ["speaker-vole"]}
    assert client.post("/api/judgements", json=split).json()["state"] == "pending"
    assert client.get("/entities/ada-vole").status_code == 200
    while client.get("/api/progress").json()["updating"]:
        time.sleep(0.2)
    assert client.get("/api/progress").json() == {"complete": True, "updating": False, "failure": None}
    assert len(examples.find("Ada Vole")) == 2


def test_pages_answer_while_a_writer_holds_the_file_and_a_click_waits_its_turn(client, examples):
    body, answers = {"kind": "accept", "fact": birth(examples).id}, []
    click = threading.Thread(target=lambda: answers.append(client.post("/api/judgements", json=body)))
    with examples.store.database.transaction() as connection:
        connection.execute("DELETE FROM facts WHERE relation = 'school'")
        assert "Skarrow" in client.get("/facts?relation=school").text
        click.start()
    click.join()
    assert answers[0].json()["state"] == "in force"


def test_text_from_documents_stays_text(base):
    hostile = "<script>alert(1)</script><img src=x onerror=alert(1)>"
    base.build(Document(f"{hostile}/../?a#b&c", f"{BORN} {hostile}", title=hostile))
    with base.store.database.transaction() as connection:
        connection.execute("UPDATE entities SET name = name || ?", [hostile])
    client = client_of(base)
    entity = client.get("/entities/ada-vole").text
    quote = unescape(re.search(r'<blockquote><a href="([^"]+)', entity)[1])
    others = ("/", "/facts", "/review", "/documents", "/entities/ada-vole/split", "/connect?first=Ada&second=Aarhus")
    for page in (entity, *(client.get(address).text for address in (quote, *others, "/entities/<img src=x>"))):
        assert "<script>alert" not in page and "<img src=x" not in page and "&lt;img src=x" in page


def test_a_document_is_shown_whole_with_its_quote_marked(client, examples):
    for heading in examples.documents():
        page = lxml.html.fromstring(client.get("/document", params={"id": heading.id}).text)
        for label in page.find_class("page"):
            label.drop_tree()
        assert page.find_class("text")[0].text_content().split() == examples.document(heading.id).text.split()
    cited = birth(examples).evidence[0]
    page = lxml.html.fromstring(
        client.get("/document", params={"id": cited.document, "at": cited.start, "to": cited.end}).text
    )
    assert page.find_class("focused")[0].text_content() == cited.quote


def test_a_long_document_comes_in_parts_that_join_up(base):
    document = Document("long", "It rained all day in the hills. " * (PART // 12))
    base.store.documents.put([document])
    base.store.readings.put([Reading("long", document.fingerprint, None, (), (), ())], "none")
    derive(base.store)
    client, text = client_of(base), ""
    while len(text) < len(document.text):
        part = client.get("/api/document", params={"id": "long", "at": len(text)}).json()
        assert part["start"] == len(text) and part["text"].startswith("It rained") and len(part["text"]) < 1.2 * PART
        text += part["text"]
    assert text == document.text


def test_a_part_of_a_document_marks_no_mention_that_lies_in_the_part_before(base):
    quote = "Founded in 1999."
    document = Document("long", "Norvik makes maps." + " " * PART + "\n\n" + quote)
    sentence = Span(document.text.index(quote), len(document.text))
    ends = Argument(0, 6, "Norvik", 0), Argument(sentence.end - 5, sentence.end - 1, "1999", value="1999")
    claim = Claim("checked:notes", "date_founded", *ends, sentence, quote, 0.9)
    norvik = Referent("ORG", ("Norvik",), (Span(0, 6),))
    base.store.documents.put([document])
    base.store.readings.put([Reading("long", document.fingerprint, None, (sentence,), (norvik,), (claim,))], "none")
    derive(base.store)
    part = client_of(base).get("/api/document", params={"id": "long", "at": sentence.start}).json()
    assert part["text"] == quote and [mention["start"] for mention in part["mentions"]] == [ends[1].start]
    assert "<mark>1999</mark>" in client_of(base).get(f"/facts/{part['facts'][0]['id']}").text


def test_an_empty_knowledge_base_has_pages_too(base):
    base.build()
    client = client_of(base)
    for address in ("/", "/entities", "/facts", "/documents", "/review", "/review/namesakes", "/review/judgements"):
        assert client.get(address).status_code == 200


@pytest.mark.parametrize(
    ("address", "status"),
    [
        ("/entities/nobody", 404),
        ("/facts/nothing", 404),
        ("/document?id=/etc/hosts", 404),
        ("/nowhere", 404),
        ("/facts?relation=colour", 400),
        ("/facts?offset=-1", 422),
        ("/facts?offset=99999999999999999999", 422),
        ("/facts?min_confidence=nan", 422),
    ],
)
def test_a_bad_address_is_explained_as_a_page_and_as_json(client, address, status):
    page, answer = client.get(address), client.get(f"/api{address}")
    assert page.status_code == answer.status_code == status
    assert answer.json()["error"] in unescape(page.text)


@pytest.mark.parametrize(
    "body",
    [
        '{"kind": "merge"}',
        '{"kind": "bless"}',
        "[",
        '{"kind": "accept", "fact": "\\ud800"}',
        "[" * 100_000,
        '"' * 2_000_000,
    ],
    ids=range(6),
)
def test_a_bad_judgement_is_refused(client, examples, body):
    response = client.post("/api/judgements", content=body, headers={"content-type": "application/json"})
    assert 400 <= response.status_code < 500 and response.json()["error"] and examples.judgements() == []


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "rebound.example"},
        {"host": "localhost.example:8000"},
        {"host": "rebound.example@localhost"},
        {"origin": "http://other.example"},
        {"origin": "http://localhost:9000"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
    ],
)
def test_other_sites_can_neither_read_nor_judge(client, examples, headers):
    body = {"kind": "reject", "fact": birth(examples).id}
    assert client.get("/api/status", headers=headers).status_code == 403
    assert client.post("/api/judgements", json=body, headers=headers).status_code == 403
    assert examples.judgements() == []


def test_loopback_names_and_links_from_other_sites_are_let_in(client):
    followed = {"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}
    for headers in ({"host": "127.0.0.1:1"}, {"host": "[::1]:8000"}, {"origin": HOME}, followed):
        assert "default-src 'self'" in client.get("/", headers=headers).headers["content-security-policy"]


def test_a_token_is_needed_off_loopback_and_then_for_everything(examples):
    assert token_for("127.0.0.1", None) is token_for("::1", None) is None
    assert len(token_for("0.0.0.0", None)) > 30 and token_for("192.0.2.1", TOKEN) == TOKEN
    client = client_of(examples, token=TOKEN)
    for address in ("/", "/api/status", "/static/main.js", "/?token=wrong"):
        assert client.get(address).status_code == 401
    assert client.get("/api/status", headers={"authorization": f"Bearer {TOKEN}", "host": "kb.example"}).is_success
    assert client.get(f"/facts?token={TOKEN}&relation=title").url == f"{HOME}/facts?relation=title"
    assert client.get("/api/status").is_success


def test_a_read_only_server_neither_offers_nor_takes_judgements(examples):
    client = client_of(examples, read_only=True)
    assert "data-judge" not in client.get("/entities/ada-vole").text + client.get("/review").text
    assert client.post("/api/judgements", json={"kind": "reject", "fact": birth(examples).id}).status_code == 403


def test_serve_says_why_it_cannot_start(examples, tmp_path, run):
    with pytest.raises(StoreError, match="no knowledge base"):
        Server(tmp_path / "none.db")
    with pytest.raises(FactwellError, match="at least"):
        Server(examples.path, token="short")
    first = Server(examples.path, port=0)
    assert first.url.startswith("http://127.0.0.1:")
    status, _, message = run("serve", "--kb", examples.path, "--port", first.url.split(":")[2].strip("/"))
    assert status == 1 and "Choose another --port" in message
    first.stop()
    first.run()
