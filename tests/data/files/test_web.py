import pytest

STORY = "".join(
    f"<p>On day {day} the river rose again, and volunteers stacked sandbags along the whole of Quay Street.</p>"
    for day in range(6)
)


@pytest.mark.parametrize("file", ["a.html", "a.md"])
@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("It held 10<sup>6</sup> cells in 5 m<sup>2</sup>.", "It held 10^6 cells in 5 m^2."),
        ("The risk is 2×10<sup>−3</sup>, or e<sup>n+1</sup>.", "The risk is 2×10^−3, or e^(n+1)."),
        ("It costs $450<sup>2</sup> a year.<sup>3,4</sup> Pay.", "It costs $450 a year. Pay."),
        ("It shut in 2019<sup>1</sup> for repairs<sup>2</sup>.", "It shut in 2019 for repairs."),
        ('We sold 45<sup><a href="#n">2</a></sup> vans.<sup>[3]</sup>', "We sold 45 vans."),
        ("On the 3<sup>rd</sup>, CO<sub>2</sub> rose 1<sup>1</sup>/<sub>2</sub>%.", "On the 3rd, CO2 rose 1 1/2%."),
        ("It shut on <time>3 May</time>; press <button>Stop</button>.", "It shut on 3 May; press Stop."),
        ("Tick <label>I agree</label> first.", "Tick I agree first."),
        ("It is <math><mfrac><mn>1</mn><mrow><mi>x</mi><mo>+</mo><mn>2</mn></mrow></mfrac></math>.", "It is 1/(x+2)."),
        ('Pay <del>4</del> <span style="text-decoration: line-through">3</span> 2<b hidden>0</b>.', "Pay 2."),
    ],
)
def test_a_sentence_keeps_its_words_and_figures(blocks, file, html, text):
    assert blocks(file, html) == [text]


def test_a_raised_digit_is_a_mark_if_the_page_has_such_a_note(blocks):
    html = "<p>We sold 45<sup>2</sup> vans and 10<sup>2</sup> cars.</p><p><sup>2</sup> Before returns.</p>"
    assert blocks("a.html", html) == ["We sold 45 vans and 10^2 cars.", "Before returns."]


def test_a_page_keeps_its_structure(blocks):
    html = (
        "<h2>Tolls</h2><p>Do not:</p><ol start=3><li>stop<ul><li>or turn</ul><li><p>swim</ol>"
        "<dl><dt>Toll<dd>A fee.</dl><pre>a  = 1\n```</pre><blockquote><p>One.<br>Two.</blockquote></html><p>End."
    )
    assert blocks("a.html", html) == [
        *("## Tolls", "Do not:", "3. stop", "   - or turn", "4. swim", "Toll", "A fee."),
        *("````\na  = 1\n```\n````", "> One.\n> Two.", "End."),
    ]


def test_every_value_stays_under_its_column_name(blocks):
    html = (
        "<table><caption>Sales</caption><tr><th rowspan=2>Van<th colspan=2>2024<tr><th>May<th>June"
        "<tr><td rowspan=2>A|B<td><td>5<tr><td colspan=2>7<tr><td colspan=3>Withdrawn<tr><td>C<td>1</table>"
    )
    header = "| Van | 2024 May | 2024 June |\n| --- | --- | --- |\n"
    rows = "| A\\|B |  | 5 |\n| A\\|B | 7 | 7 |"
    assert blocks("a.html", html) == ["Sales", header + rows, "Withdrawn", header + "| C | 1 |  |"]


def test_labels_and_values_are_not_given_a_header(blocks):
    html = "<table><tr><td>Name<td>Wren<tr><td>Load<td>400 kg<tr><td>Colour<td>Red</table>"
    assert blocks("a.html", html)[0].startswith("|  |  |\n| --- | --- |\n| Name | Wren |")


def test_menus_and_comments_go_but_a_warning_stays(blocks):
    html = (
        "<html><body><div><a href='/'>Front page</a> <a href='/w'>Weather</a></div><nav>Sections</nav>"
        f"<article><h1>Flood</h1>{STORY}<p>Stay in.</p></article><aside>Do not drink the water.</aside>"
        "<div id='comments'><p>I never liked that bridge much anyway, and I said so.</p></div>"
        "<footer>Printed by the Courier.</footer></body></html>"
    )
    text = blocks("a.html", html)
    assert (text[0], len(text), text[-2:]) == ("# Flood", 9, ["Stay in.", "Do not drink the water."])


def test_a_class_may_strike_out_or_raise_text(blocks):
    style = "<style>.a{text-decoration:line-through}.b{vertical-align:super}@media print{.c{display:none}}</style>"
    html = style + "<p class=c>It is <span class=a>5</span> 10<span class=b>3</span>.</p>"
    assert blocks("a.html", html) == ["It is 10^3."]


@pytest.mark.parametrize(
    ("file", "opening", "date"),
    [
        (
            "a.html",
            "<title>Fees</title><meta property='article:published_time' content='2024-04-18T09:00Z'>",
            "2024-04-18",
        ),
        ("a.html", "<title>Fees</title><meta name=date content='01/02/2024'>", ""),
        ("a.md", "---\ntitle: Fees\ndate: 2024-04-18\n---\n", "2024-04-18"),
    ],
)
def test_a_title_and_a_plain_date_are_context(documents, file, opening, date):
    record = documents(file, opening + "Fees rose.")[0].record()
    assert (record.text.strip(), record.title, record.date) == ("Fees rose.", "Fees", date)


def test_markdown_keeps_its_structure_and_its_lines(documents, blocks):
    text = (
        "Tolls\n===\nThe toll is ~~4~~ **2*3*4** `x[1]`.[^1] ![A](a.png)\nUse List<Item>.\n\n```py\nx = 1\n```\n\n"
        "* Carts pay.\n\n<!-- a\ndraft -->\n\n| Van | Toll |\n|---|---|\n| Lorry | 5 |\n\n[^1]: Yearly.\n"
    )
    assert blocks("a.md", text) == [
        *("# Tolls", "The toll is 2*3*4 `x[1]`.\nUse List<Item>.", "```\nx = 1\n```", "- Carts pay."),
        *("| Van | Toll |\n| --- | --- |\n| Lorry | 5 |", "Yearly."),
    ]
    [document] = documents("a.md", text)
    assert [document.number_at(document.text.index(word)) for word in ("Use", "x =", "Lorry")] == [4, 7, 17]
