"""Practice never shows a figure that it asks for, and always shows what the figure comes from."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import cache

import pytest

from algorithms.core.languages import CHINESE, ENGLISH, use_language
from algorithms.core.messages import Message
from algorithms.views.base import Groups
from algorithms.views.practice import Mark, Practice, mark
from algorithms.views.step import NamedValue
from algorithms.views.table import BLANK, Table
from tests.contracts.running import RUNNABLE, every_name, workings
from tests.lessons import lesson_steps
from workbench.workspace.lessons import read_lesson, shipped_lessons

# Ways of working that the default options do not reach.
VARIANTS = [
    "J48 -R",
    "IBk -K 3 -X",
    "IBk -K 3",
    "HierarchicalClusterer -L AVERAGE",
    "HierarchicalClusterer -L NEIGHBOR_JOINING",
    "Discretize -F -B 3",
    "CostSensitiveClassifier -M -W NaiveBayes",
    "CVParameterSelection -P 'K 1 3 3' -X 2 -W IBk",
]
# Figures that are picked from a table of candidates, which must therefore hold them.
PICKED = {
    *("Attribute", "First attribute", "Prediction", "Row", "Row replaced", "k", "-K", "Condition"),
    *("Best threshold", "Cut point", "Distance", "Similarity", "Diameter"),
    *("Distance to the k-th neighbour", "Cluster of row {row}"),
}
# Means, which equal their terms where those are all alike.
MEANS = {("Which attribute is tested", "Average gain"), ("A subset's merit is the mean", "Merit")}
# Questions that the data under them answers, with the sentence and the picture.
FROM_THE_DATA = (
    *("Find the smallest", "Find the usual values", "Find the means", "Find the mean of"),
    *("Compute the correlation", "The fitted model", "At a minimum support", "Insert row"),
    *("Core row", "Cluster {number}", "The rows that no cluster", "How many strong rules"),
)
NUMBER = re.compile(r"(?<![\w.])-?\d+(?:/\d+|(?:\.\d+)?(?:e-?\d+)?%?)")


def template(words):
    return words.template if isinstance(words, Message) else re.sub(r"\(.*\)|\d+", "", words)


def texts_of(view, place=""):
    """Every text of a view, with the field or the column that holds it."""
    if isinstance(view, str | Message):
        yield place, str(view)
    elif isinstance(view, Table):
        yield from texts_of((view.title, view.headers), place)
        for column, header in enumerate(view.headers):
            # Every small count is among the rows' numbers.
            for row in range(len(view) * (header != Message("Row"))):
                yield f"{place} column {column}", view.cell_text(row, column)
    elif isinstance(view, tuple):
        for number, part in enumerate(view):
            yield from texts_of(part, f"{place} {number}" if isinstance(part, Table) else place)
    elif isinstance(view, Groups) or hasattr(view, "title") or hasattr(view, "colour"):
        for name, part in vars(view).items():
            yield from texts_of(part, f"{place} {name}".strip())


def tells(figure, text):
    if isinstance(figure.value, str):
        return bool(re.search(rf"(?<!\w){re.escape(figure.value)}(?!\w)", text))
    return any(is_right(figure.value, number) for number in NUMBER.findall(text))


@cache
def is_right(value, number):
    return mark(NamedValue("", value), number) is Mark.RIGHT


def questions(steps):
    """Each question as it is shown with its hint, once those before it are behind."""
    practice = Practice(steps)
    while (place := practice.open_step) < len(steps):
        *done, page = practice.shown()
        assert len(done) == place  # nothing of a later step
        before = done[-1].title if done else ""  # it stays in sight, in the list of steps
        yield steps[place], replace(page, formulas=tuple(practice.hint(place)), question=before)
        practice.reveal([place])


def faults_of(all_steps):
    """A value may turn up by chance. It is given away where it turns up every time."""
    telling, values, faults = {}, defaultdict(set), set()
    for steps in all_steps:
        for step, page in questions(steps):
            kind = template(step.question or step.title)
            if any(table.marked for table in page.tables):
                faults.add(f"{kind}: a row is stressed")
            if not (page.formulas or page.tables or kind.startswith(FROM_THE_DATA)):
                faults.add(f"{kind}: nothing to work from")
            texts = list(texts_of(page))
            for figure in step.figures:
                name = template(figure.name)
                places = {place for place, text in texts if tells(figure, text)}
                if any(tells(figure, str(other.name)) for other in step.figures if name in PICKED):
                    places -= {"formulas", "title"}  # every candidate is named there
                if any("max(" in formula for formula in page.formulas):
                    places.discard("formulas")  # the largest is one of the terms
                if name in PICKED or any(kind.startswith(a) and name == b for a, b in MEANS):
                    places = {
                        p for p in places if not p.startswith(("tables", "picture", "question"))
                    }
                if not isinstance(figure.value, str):
                    sizes = enumerate(map(len, page.tables))
                    places |= {f"length of table {i}" for i, size in sizes if size == figure.value}
                telling[kind, name] = telling.get((kind, name), places) & places
                values[kind, name].add(figure.value)
    return faults | {
        f"{kind}: {name} is in {places}"
        for (kind, name), places in telling.items()
        if places and (len(values[kind, name]) > 1 or is_distinctive(*values[kind, name]))
    }


def is_distinctive(value):
    return isinstance(value, float) and round(value, 2) != round(value, 4)


@pytest.mark.parametrize("name", [*every_name(RUNNABLE), *VARIANTS])
def test_no_working_in_the_catalogue_gives_a_figure_away(name):
    assert not faults_of(workings(name))


@pytest.mark.parametrize("language", [ENGLISH, CHINESE])
@pytest.mark.parametrize("path", shipped_lessons(), ids=lambda path: path.stem)
def test_no_lesson_gives_a_figure_away(path, language):
    use_language(language)
    try:
        steps = lesson_steps(path)
        assert not faults_of([steps])
        figures = [each for step in steps for each in step.figures if is_distinctive(each.value)]
        assert not [each.name for each in figures if tells(each, read_lesson(path).text)]
    finally:
        use_language(ENGLISH)


def lesson_page(stem, sentence):
    path = next(path for path in shipped_lessons() if path.stem.endswith(stem))
    pairs = questions(lesson_steps(path))
    return next((step, page) for step, page in pairs if sentence in str(page.title))


def rows_of(table):
    return [[table.cell(r, c) for c in range(len(table.columns))] for r in range(len(table))]


def test_itemsets_can_be_counted_from_the_page():
    step, page = lesson_page("apriori", "Count each set of C2")
    baskets = [set(items.split(", ")) for _row, items in rows_of(page.tables[0])]
    sets = [set(items.strip("{}").split(", ")) for items, *_blanks in rows_of(page.tables[1])]
    counts = [sum(items <= basket for basket in baskets) for items in sets]
    assert counts == [4, 4, 1, 2, 4, 2, 2, 0, 1, 0]  # Han and Kamber's C2
    assert [figure.value for figure in step.figures] == [*counts, 6]
    assert {cell for row in rows_of(page.tables[1]) for cell in row[1:]} == {BLANK}


def test_a_number_that_happens_to_equal_an_answer_stays_on_the_page():
    step, page = lesson_page("neighbours", "Which member does row 6")
    assert step.figures[0].value == 2
    farthest = max(rows_of(page.tables[0]), key=lambda row: row[-1])
    assert farthest[0] == 2
