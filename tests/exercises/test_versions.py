"""Every lesson gives fair versions, and a released version never changes."""

import hashlib
import json
import os
import re
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import entropy

from algorithms import (
    Ask,
    Dataset,
    Exercise,
    Problem,
    PukekoError,
    Versions,
    load,
    mark_answers,
    parse_scheme,
)
from algorithms.core.languages import CHINESE, ENGLISH, use_language
from tests.exercises.setting import lesson_problem, set_on, typed_table, written
from workbench.drawing.documents.blocks import Heading
from workbench.exercises.lesson_files import open_exercise
from workbench.exercises.sheets import SetExercise, sheet
from workbench.workspace.lessons import shipped_lessons

# Students hold these versions, so a line is never changed: they record, and do not prove.
RELEASED = Path(__file__).with_name("released_versions.json")


@pytest.mark.parametrize("path", shipped_lessons(), ids=lambda path: path.stem)
def test_no_version_of_a_lesson_is_tied_or_shows_its_answers_and_its_key_gets_full_marks(path):
    """200 of its first two steps, and of its whole exercise as many as PUKEKO_SEEDS says."""
    whole = open_exercise(path)[1]
    first = tuple(Ask(each.asked.name) for each in whole.original.questions[:2])
    short = Versions(whole.problem, Exercise(asks=first))
    for versions, seeds in ((short, 200), (whole, int(os.environ.get("PUKEKO_SEEDS", "5")))):
        tables = set()
        for version in map(versions.of, range(seeds)):
            assert not version.found.is_tied
            assert list(version.key()) == list(versions.original.key())
            assert mark_answers(version, version.key()).marks == versions.original.marks > 0
            assert not answers_on_the_sheet(version)
            tables.add(version.problem.digest)
        assert len(tables) > seeds / 2


def answers_on_the_sheet(version):
    """Small counts and labels are on any sheet, so this looks for the answers with decimals."""
    blocks = sheet("", [SetExercise("", "", version)]).blocks
    given = blocks[: next(i for i, each in enumerate(blocks) if isinstance(each, Heading))]
    printed, data = (set(re.findall(r"\d+\.\d{2,}", str(each))) for each in (blocks, given))
    return (printed - data) & {answer.lstrip("-") for answer in version.key().values()}


def gain(data, column):
    labels, classes = data.columns[column], data.target.astype(int)
    parts = [np.bincount(classes[labels == each]) for each in np.unique(labels)]
    left = sum(part.sum() / len(data) * entropy(part, base=2) for part in parts)
    return entropy(np.bincount(classes), base=2) - left


def test_each_versions_key_is_that_of_its_own_table_and_has_one_best_attribute(tmp_path):
    versions = open_exercise(written(tmp_path))[1]
    for version in map(versions.of, range(100)):
        gains, key = [gain(version.problem.data, column) for column in (0, 1)], version.key()
        assert [float(key[f"split {i}/gain"]) for i in (1, 2)] == pytest.approx(gains, abs=6e-5)
        assert gains[0] != pytest.approx(gains[1], rel=1e-3)
        assert key["choice 1/attribute"] == ("T1", "T3")[np.argmax(gains)]


def test_no_row_of_a_k_means_version_is_equally_near_two_starting_centres():
    versions = Versions(lesson_problem("k-means"), Exercise(asks=(Ask("centres 1"),)))
    for version in map(versions.of, range(50)):
        points = np.column_stack(version.problem.data.columns)
        one, other = (np.linalg.norm(points - points[i], axis=1) for i in (0, 1))
        assert (one != other).all()
        assert (points == points.round()).all() and points.min() >= 1 and points.max() <= 6
        assert [str(step.title) for step in version.stated] == ["Start from these centres."]


def test_no_centre_of_a_k_means_version_has_two_commonest_labels():
    versions = Versions(Problem(parse_scheme("SimpleKMeans"), load("weather.nominal")), Exercise())
    tables = set()
    for version in map(versions.of, range(10)):
        assert "centres 1/centre 0.1" in version.key()
        figures = version.questions[0].asked.figures
        clusters = np.array([figures[f"cluster {row}"].value for row in range(1, 15)])
        for column, cluster in product(version.problem.data.columns, "01"):
            counts = np.bincount(column[clusters == cluster].astype(int))
            assert (counts == counts.max()).sum() == 1
        tables.add(version.problem.digest)
    assert len(tables) > 5


@pytest.mark.parametrize(("last", "is_tied"), [("p", False), ("q", True)])
def test_a_mode_that_is_not_asked_can_be_tied(tmp_path, last, is_tied):
    data = typed_table(tmp_path, f"x,y,z 0,0,p 9,9,q 1,0,{last} 8,9,q")  # rows 1 and 3 go together
    assert set_on(data, "SimpleKMeans -start-rows 1,2", Ask("centres 1")).found.is_tied == is_tied


def test_a_tied_table_is_untied_for_everyone():
    versions = Versions(lesson_problem("agglomerative"), Exercise(asks=(Ask("links 1"),)))
    for version in map(versions.of, range(30)):
        rows = np.column_stack(version.problem.data.columns)
        alike = sorted((rows[i] == rows[j]).sum() for i in range(5) for j in range(i))
        assert alike[-1] > alike[-2]


def test_a_zero_count_stays_in_every_version():
    problem = lesson_problem("bayes")
    data = problem.data
    first = np.where(data.target == 0, 1 - problem.test.columns[0][0], data.columns[0])
    zeroed = Dataset(data.attributes, (first, *data.columns[1:]), class_index=data.class_index)
    versions = Versions(problem.on(zeroed), Exercise(asks=(Ask("likelihoods 1"),)))
    assert all("0" in versions.of(seed).key().values() for seed in range(20))


def test_a_large_table_gives_small_versions():
    problem = Problem(parse_scheme("TextbookPCA"), load("iris"))
    data = Versions(problem, Exercise(rows=8)).of(5).problem.data
    assert len(data) == 8
    assert np.array_equal(data.matrix(), data.matrix().round(1))
    with pytest.raises(PukekoError, match="5000 cells at most"):
        Versions(problem.on(problem.data.take(list(range(150)) * 9)), Exercise())


def test_a_number_gives_one_version_however_it_is_typed_and_a_seed_gives_another():
    problem = lesson_problem("id3")
    versions = Versions(problem, Exercise())
    assert len({versions.of(x).problem.digest for x in ("b2027", " Ｂ２０２７", "B 2027")}) == 1
    other = Versions(problem, Exercise(seed=2))
    assert other.of("b2027").problem.digest != versions.of("b2027").problem.digest


def record(lesson, folder):
    versions = open_exercise(written(folder, lesson))[1]
    tables = [versions.of(number).problem.digest for number in (*range(1, 7), "B20270104")]
    return [versions.name, hashlib.sha256(" ".join(tables).encode()).hexdigest()[:16]]


@pytest.mark.parametrize("case", json.loads(RELEASED.read_bytes()), ids=lambda case: case["name"])
def test_released_versions_stay_as_they_are(case, tmp_path):
    use_language(CHINESE)  # they were recorded in English
    try:
        assert record(case["lesson"], tmp_path) == case["record"]
    finally:
        use_language(ENGLISH)
