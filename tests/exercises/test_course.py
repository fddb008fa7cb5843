"""The shipped lessons in Chinese, and errors carried through their workings."""

from contextlib import contextmanager

import pytest

from algorithms import Ask, PukekoError, mark_answers
from algorithms.core.languages import CHINESE, ENGLISH, use_language
from algorithms.exercises.marking import Verdict
from algorithms.views.expression import Slip
from tests.exercises.setting import as_printed, lesson_path, written
from workbench.exercises.lesson_files import open_exercise, save_assignment
from workbench.workspace.lessons import lesson_settings, prepare_lesson, shipped_lessons


@contextmanager
def in_chinese():
    use_language(CHINESE)
    try:
        yield
    finally:
        use_language(ENGLISH)


@pytest.mark.parametrize(
    "path",
    [x for x in shipped_lessons() if "names" in lesson_settings(x)["zh"]],
    ids=lambda x: x.stem,
)
def test_answers_to_a_chinese_table_get_full_marks_in_english_and_the_other_way_round(path):
    english = open_exercise(path)[1]
    with in_chinese():
        chinese = open_exercise(path)[1]
    one, other = english.of(7), chinese.of(7)
    assert one.problem.data.attributes != other.problem.data.attributes
    assert (english.name, one.problem.digest) == (chinese.name, other.problem.digest)
    assert mark_answers(one, other.key()).marks == mark_answers(other, one.key()).marks == one.marks


def test_an_assignment_handed_out_in_chinese_serves_both_languages(tmp_path):
    with in_chinese():
        save_assignment(lesson_path("bayes"), path := tmp_path / "week.toml")
        assert prepare_lesson(path).table.data.class_attribute.labels == ("男", "女")
    version = open_exercise(path)[1].original
    assert version.problem.data.class_attribute.labels == ("Male", "Female")
    assert [mark_answers(version, {"posteriors 1/prediction": x}).marks for x in "男女"] == [1, 0]


@pytest.mark.parametrize(
    ("names", "cause"), [("names = 3", "names"), ('names = {yes = "a", no = "a"}', "Two labels")]
)
def test_faulty_names_are_refused(tmp_path, names, cause):
    path = written(tmp_path, f'data = "weather.nominal"\nscheme = "Id3"\n[zh]\n{names}')
    with in_chinese(), pytest.raises(PukekoError) as refused:
        prepare_lesson(path)
    assert cause in str(refused.value)


# Worked on paper from the wrong first answer.
@pytest.mark.parametrize(
    ("stem", "answers"),
    [
        ("min-max", {"statistics 1/maximum": "600", "rescale 1/row 1": "1/4"}),
        ("z-score", {"statistics 1/mean": "40", "statistics 1/deviation": "33.54"}),
        ("jaccard", {"pair 1/similarity": "5/6", "pair 1/distance": "1/6"}),
        ("mixed-distance", {"pair 1/difference 3": "0.4", "pair 1/distance": "0.8"}),
        ("outliers", {"usual 1/q3": "34", "usual 1/upper": "49", "score 1/score": "2.8"}),
        ("pruning", {"prune 1/limit": "0.5", "prune 1/leaf": "9"}),
        ("confusion-matrix", {"accuracy 1/accuracy": "0.9", "kappa 1/kappa": "39/49"}),
        ("pca", {"matrix 1/entry": "0.8", "eigenvalues 1/share": "0.9"}),
    ],
)
def test_a_wrong_figure_is_carried_forward(stem, answers):
    marked = mark_answers(open_exercise(lesson_path(stem))[1].original, answers)
    first, *rest = (part.verdict for part in marked.parts if part.typed)
    assert (first, rest) == (Verdict.WRONG, [Verdict.CARRIED] * (len(answers) - 1))


def test_a_variance_divided_by_n_is_named():
    marked = mark_answers(
        as_printed("z-score", Ask("statistics 1")), {"statistics 1/deviation": "28.28"}
    )
    assert marked.parts[1].slip is Slip.BY_N
