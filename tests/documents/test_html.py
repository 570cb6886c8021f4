import pytest
from document_samples import only_document, only_problem

STORY = [
    f"In week {n} Ada Vole walked the mains of Lyon, and she found that {n + 2} of them leaked." for n in range(16)
]


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("Ada Vole lives in Lyon.", "Ada Vole lives in Lyon."),
        ("<div><b>A</b>da\n <i>Vole</i><sup>[1]</sup> is 55.<script>x()</script></div>", "Ada Vole is 55."),
        ("<nav>Home</nav><p>Ada<span hidden>x</span> Vole<footer>Legal</footer>", "Ada Vole"),
        ("<footer>Ada Vole</footer>", "Ada Vole"),
        ("<html><body><p>One</p></body></html><p>Two</p>", "One\n\nTwo"),
        ("One<br>two<br> <br>Three", "One\ntwo\n\nThree"),
        ("<table><tr><th>Name<th>Role<tr><td>Ada<td><p>Chief</table>", "Name, Role\n\nAda, Chief"),
        ("<table><tr><td><p>One.<p>Two.<td>Three.</table>", "One.\n\nTwo.\n\nThree."),
        ("<p>In <st1:City>Lyon</st1:City>, France", "In Lyon, France"),
        ("<font>" * 1000 + "Deep", "Deep"),
    ],
)
def test_a_short_page_reads_as_a_browser_shows_it(tmp_path, page, text):
    assert only_document(tmp_path / "a.html", page).text == text


def test_menus_that_are_not_marked_as_such_are_left_out(tmp_path):
    links = "".join(f'<li><a href="/{n}">Section number {n}</a></li>' for n in range(20))
    story = "".join(f"<p>{paragraph}</p>" for paragraph in STORY)
    page = f'<title>Leaks | Courier</title><div id="x"><ul>{links}</ul></div><div id="y"><h1>Leaks</h1>{story}</div>'
    assert only_document(tmp_path / "a.html", page).text.split("\n\n") == ["Leaks", *STORY]


@pytest.mark.parametrize(
    ("markup", "date"),
    [
        ('<meta property="article:published_time" content="2019-09-10T23:30:00-05:00">', "2019-09-10"),
        ('<script type="application/ld+json">{"datePublished": "2019-09-10"}</script>', "2019-09-10"),
        ('<header><time datetime="2019-09-10">Tuesday</time></header>', "2019-09-10"),
        ("<p>Published 10 September 2019</p>", "2019-09-10"),
        ('<p>She was born on <time datetime="1968-03-02">2 March</time>.</p>', None),
        ('<meta property="article:modified_time" content="2024-01-01"><footer>© 2024</footer>', None),
    ],
)
def test_the_date_is_that_of_publication(tmp_path, markup, date):
    assert only_document(tmp_path / "a.html", f"{markup}<p>Ada Vole lives in Lyon.</p>").date == date


@pytest.mark.parametrize("encoding", ["iso-8859-2", "utf-8"])
def test_a_declared_encoding_is_used_unless_it_is_stale(tmp_path, encoding):
    page = '<meta charset="iso-8859-2"><p>Ada Vole visited Łódź.'
    assert only_document(tmp_path / "a.html", page.encode(encoding)).text == "Ada Vole visited Łódź."


def test_pages_that_cannot_be_read_say_why(tmp_path):
    assert "scripts" in only_problem(tmp_path / "a.html", "<title>App</title><script>start()</script>")
    assert "nested past the limit" in only_problem(tmp_path / "a.html", "<div>x" * 3000)
