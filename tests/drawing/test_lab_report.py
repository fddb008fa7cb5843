"""What a lab report says of results, and how views fit its pages."""

from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest

from algorithms import load_sample, request_for
from algorithms.data.attribute import Attribute
from algorithms.filters.history import prepare
from algorithms.schemes.command_line import parse_scheme
from algorithms.views.hierarchy import Tree
from algorithms.views.table import Rows, Table
from tests.tables import random_table
from workbench.drawing.documents import layout
from workbench.drawing.documents.blocks import Figure, Heading, Items, Paragraph, Tabular
from workbench.drawing.documents.html import document_html
from workbench.drawing.documents.pages import pages_of
from workbench.drawing.report.lab import Exhibit, Report, Section
from workbench.drawing.report.views import BRIEF_STEP, view_blocks

HOSTILE = '<script>alert("天气")</script><img src=x>'


def run(line, data, *filters):
    data = load_sample(data).with_default_class() if isinstance(data, str) else data
    prepared = prepare(data, [(parse_scheme(each), None) for each in filters])
    return replace(request_for(parse_scheme(line), prepared.data), history=prepared.history).run()


def of_kind(kind, blocks):
    return [block for block in blocks if isinstance(block, kind)]


def test_the_students_words_stand_in_their_chapters():
    words = {name: f"My {name}" for name in ("aim", "data", "steps", "results", "conclusion")}
    table = Exhibit(Table.of_rows("Counts", ["n"], [[1]]), "My table", "data")
    sections = [Section(run("ZeroR", "weather.nominal"), "My note"), table]
    blocks = Report(sections=sections, **words).document().blocks
    texts = [b.text for b in blocks if isinstance(b, Heading) or getattr(b, "text", "")[:2] == "My"]
    assert texts == [
        *("1 Aim", "My aim", "2 Data", "My data", "My table", "3 Steps", "My steps"),
        *("4 Results", "My results", "4.1 ZeroR: 64.29% correct", "My note"),
        *("5 Conclusion", "My conclusion"),
    ]


def test_the_steps_tell_a_shared_filter_once_and_a_return_to_it():
    first = run("ZeroR", "iris", "Remove -R 1", "Discretize")
    step = first.request.history[0]
    second = replace(first.request, data=step.after, history=(step,)).run()
    sections = [Section(first, source="iris.arff"), Section(second, source="iris.arff")]
    [steps] = of_kind(Items, Report(sections=sections, with_pictures=False).document().blocks)
    starts = [line.split()[0] for line in steps.items]
    assert starts == ["Open", "Apply", "Apply", "Run", "Go", "Run"]
    assert steps.items[1].endswith("Removed: sepallength.") and "step 2" in steps.items[4]
    assert steps.items[2].endswith("Changed: sepalwidth, petallength, petalwidth.")


def test_no_respondents_phone_number_is_printed():
    data = load_sample("weather.nominal").with_default_class()
    for column, name in enumerate(data.names[:3]):
        data = data.with_column(column, Attribute(f"{name}?"), data.columns[column])
    data = data.with_column(0, Attribute("1、您的手机号"), 13800001234.0 + np.arange(len(data)))
    text = document_html(Report(sections=[Section(run("ZeroR", data))]).document())
    assert "Different values: 14" in text and "138000012" not in text


def test_a_column_that_was_removed_shows_none_of_its_values():
    data = load_sample("weather.nominal").with_default_class()
    data = data.with_column(0, Attribute.nominal("who", ["Li Lei", "b", "c"]), data.columns[0])
    for filters, printed in (((), True), (("Remove -R 1",), False)):
        report = Report(sections=[Section(run("ZeroR", data, *filters))])
        assert ("Li Lei" in document_html(report.document())) == printed


@pytest.mark.parametrize(
    ("line", "data"),
    [
        ("J48", "iris"),
        ("NaiveBayes", "weather.nominal"),
        ("LinearRegression", "cpu"),
        ("SimpleKMeans -N 3", "glass"),
        ("HierarchicalClusterer", "iris"),
        ("Apriori", "weather.nominal"),
        ("InfoGainAttributeEval", "iris"),
        ("LOF", "iris"),
    ],
)
def test_a_result_takes_two_pages_at_most_and_has_no_working(line, data):
    document = Report(sections=[Section(run(line, data))]).document()
    start, end = map(document.blocks.index, (Heading("4 Results"), Heading("5 Conclusion")))
    own = document.blocks[start + 1 : end]
    assert len(pages_of(replace(document, blocks=own))) <= 2
    assert of_kind(Figure, own) and len(of_kind(Heading, own)) == 1


def test_the_working_and_wekas_text_come_when_asked_for():
    sections = [Section(run("OneR", "weather.nominal"))]
    html = document_html(Report(sections=sections, with_output=True, with_working=True).document())
    assert "(10/14 instances correct)" in html and "<h4>Working</h4>" in html


def test_a_small_tree_is_one_picture():
    assert list(map(type, view_blocks(run("J48", "iris").views[0]))) == [Figure]


def test_a_large_tree_is_whole_in_an_outline_that_reads_as_wekas_text():
    result = run("J48", "soybean")
    [outline] = of_kind(Tabular, view_blocks(result.views[0]))
    lines = [line for line in result.model.text().splitlines() if " = " in line]
    assert len(outline.rows) == 93  # Weka's size of the tree
    for line, row, level in zip(lines, outline.rows[1:], outline.indents[1:], strict=True):
        assert level == line.count("|") + 1
        assert line.replace("|", "").strip().startswith(f"{row[0]}: {row[1]}".removesuffix(": "))


def test_a_tree_past_the_limit_says_how_much_is_shown():
    parents = (np.arange(3001, dtype=np.int32) - 1) // 2
    tree = Tree("Tree", parents, ("= x",) * 3001, ("a",) * 3001, np.ones((3001, 1)))
    *_top, outline, note = view_blocks(tree)
    assert note.text == f"{len(outline.rows)} of 3001 nodes" and len(outline.rows) > 100


def test_a_wide_table_continues_below_with_its_first_column():
    blocks = view_blocks(Rows("Rows", data := random_table(rows=500, numeric=60)))
    parts = of_kind(Tabular, blocks)
    assert [name for part in parts for name in part.headers[1:]] == list(data.names[1:45])
    assert {part.headers[0] for part in parts} == {data.names[0]}
    assert all(sum(layout.column_widths(part)) <= layout.TEXT_WIDTH + 1e-6 for part in parts)
    assert [each.text for each in of_kind(Paragraph, blocks)] == [
        "20 of 500 rows",
        "45 of 63 columns",
    ]


def test_a_long_table_keeps_the_rows_round_its_winner():
    table = Table("", ("n",), (tuple(map(str, range(200))),), marked=(150,))
    [shown] = of_kind(Tabular, view_blocks(table, BRIEF_STEP))
    assert [int(n) for (n,) in shown.rows] == list(range(147, 154)) and shown.marked == (3,)


def test_a_report_needs_no_other_file_and_runs_nothing():
    data = load_sample("weather.nominal").with_default_class()
    data = data.with_column(0, Attribute.nominal(HOSTILE, [HOSTILE, "b", "c"]), data.columns[0])
    words = dict.fromkeys(("title", "author", "number", "notes", "aim"), HOSTILE)
    sections = [Section(run("OneR", data), HOSTILE, HOSTILE)]
    report = Report(sections=sections, with_output=True, with_working=True, **words)
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(document_html(replace(report, with_every_view=True).document()))
    assert not {"script", "link", "a"} & {tag for tag, _attributes in tags}
    sources = [attributes["src"] for _tag, attributes in tags if "src" in attributes]
    assert sources and all(source.startswith("data:image/png") for source in sources)
