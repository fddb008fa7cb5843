"""Times of day, and ARFF's date patterns."""

import locale
import random
import re
from datetime import UTC, datetime, time, timedelta

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

from algorithms.classifiers.trees.j48 import J48
from algorithms.core.messages import PukekoError
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.data.frames import from_frame, to_frame
from algorithms.data.loading import load, read, read_pasted
from algorithms.data.reading import ReadChoices
from algorithms.data.saving import save
from algorithms.filters.edits import ChangeType, NewKind, SetCells
from algorithms.schemes.command_line import parse_scheme
from algorithms.views.practice import Mark, hint, mark
from algorithms.views.printing import working_text
from tests.contracts.running import outcome
from tests.data.cells import cells_of, said
from workbench.drawing.scales import attribute_scale

HOUR = 3_600_000


def test_times_in_any_spelling_are_numbers():
    spelled = {
        "09:58": "09:58",
        "9:58:03": "09:58:03",
        "2:30 PM": "14:30",
        "12:05am": "00:05",
        "3 p.m.": "15:00",
        "下午2:30": "14:30",
        "14：30": "14:30",
        "晚上8点5分": "20:05",
        "26:10:00.25": "26:10:00.250",
        "-": None,
    }
    reading = read_pasted("at,n\n" + "".join(f"{text},1\n" for text in spelled))
    assert cells_of(reading.data)["at"] == list(spelled.values())
    assert reading.data.columns[0][2] == 14.5 * HOUR
    assert "at is read as times" in said(reading.notes)


def test_an_impossible_time_is_a_question_and_scores_stay_labels():
    reading = read_pasted("at,score\n09:58,3:1\n10:61,2:0\n11:00,0:0\n12:30,1:1\n")
    assert "“10:61” on line 3 is not a time value" in said(reading.questions)
    assert reading.data.attributes[1].is_nominal


def test_a_time_can_be_made_a_plain_number():
    text = "at,n\n01:30,1\n02:00,2\n"
    chosen = read_pasted(text, ReadChoices(types=(("at", Kind.NUMERIC),))).data
    labels = read_pasted(text, ReadChoices(types=(("at", Kind.NOMINAL),))).data
    for data in (chosen, ChangeType.of(0, Kind.NUMERIC).apply(labels)):
        assert cells_of(data)["at"] == [1.5 * HOUR, 2 * HOUR]


def test_a_date_gives_its_time_of_day_and_times_can_be_typed():
    dated = read_pasted("at,n\n2024-03-05 14:30,1\n1950-01-01 06:00,2\n").data
    data = SetCells.of([0], [0], "9:15 pm").apply(ChangeType.of(0, NewKind.TIME).apply(dated))
    assert cells_of(data)["at"] == ["21:15", "06:00"]
    with pytest.raises(PukekoError, match="holds times"):
        SetCells.of([0], [0], "2024-03-05").apply(data)


def test_excel_time_cells(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx", {"default_date_format": "h:mm AM/PM"}) as book:
        book.add_worksheet().write_column("A1", ["at", time(9, 58), time(0, 0), time(23, 59, 59)])
    assert cells_of(load(tmp_path / "a.xlsx")) == {"at": ["09:58", "00:00", "23:59:59"]}


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "arff"])
@pytest.mark.parametrize(("step", "hours"), [(60_000, 24), (1000, 24), (1, 24), (1000, 900)])
def test_times_survive_saving(tmp_path, suffix, step, hours):
    values = np.random.default_rng(step).integers(hours * HOUR // step, size=200) * float(step)
    values[:2] = 0, np.nan
    data = Dataset((Attribute.time("at"), Attribute("n")), (values, np.ones(200)))
    save(data, tmp_path / f"a.{suffix}")
    for again in (load(tmp_path / f"a.{suffix}"), from_frame(to_frame(data))):
        assert again.attributes[0].is_time
        assert np.array_equal(again.columns[0], values, equal_nan=True)


def test_a_frame_of_python_times():
    data = from_frame(pd.DataFrame({"at": [time(9, 58), None]}))
    assert cells_of(data) == {"at": ["09:58", None]}


def test_trees_and_axes_print_times():
    rows = [f"{hour}:15,{'yes' if hour > 9 else 'no'}\n" for hour in range(6, 14)]
    data = read_pasted("at,late\n" + "".join(rows)).data.with_default_class()
    assert "at <= 09:15: no" in J48().fit(data).text()
    scale = attribute_scale(data.attributes[0], data.columns[0])
    assert scale.ticks(scale.span, 400, 100)[1] == ["06:00", "08:00", "10:00", "12:00"]


def dated(pattern, *texts):
    rows = "".join(f'"{text}"\n' for text in texts)
    return read_pasted(f'@relation r\n@attribute d date "{pattern}"\n@data\n{rows}')


# What Java's strict SimpleDateFormat gives in UTC.
@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        ("dd/MM/yy", "03/04/1962", "1962-04-03"),
        ("yyyy-MM-dd HH:mm:ss.S", "2020-03-05 10:00:00.5", "2020-03-05 10:00:00.005"),
        ("yyyy-MM-dd", " 2020- 3-5", "2020-03-05"),
        ("d MMM yyyy", "5 March 1990", "1990-03-05"),
        ("ddMMMMyyyy", "5MAR2020", "2020-03-05"),
        ("yyyyMMdd", "20200305", "2020-03-05"),
        ("EEE MMM dd HH:mm zzz yyyy", "Thu Mar 05 10:00 PDT 2020", "2020-03-05 17:00"),
        ("yyyy-MM-dd HH:mm z", "2020-03-05 10:00 GMT+8:00", "2020-03-05 02:00"),
        ("yyyy-MM-dd'T'HH:mmXXX", "2020-03-05T10:00-03:30", "2020-03-05 13:30"),
        ("kk:mm", "24:10", "1970-01-01 00:10"),
        ("KK:mm a", "00:10 pm", "1970-01-01 12:10"),
        ("hh:mm", "12:10", "1970-01-01 00:10"),
        ("h 'o''clock' a", "5 o'clock PM", "1970-01-01 17:00"),
        ("yyyy-DDD", "2020-366", "2020-12-31"),
        ("YYYY-'W'ww-u", "2020-W10-4", "2020-03-05"),
        ("yyyy-MM F E", "2020-03 2 Tue", "2020-03-10"),
        ("yyyy-MM-dd", "2021-02-29", None),
        ("yyyy-DDD", "2021-366", None),
        ("HH:mm a", "02:10 PM", None),
        ("HH:mm:ss.SSS", "10:00:00.123456", None),
        ("EEE d MMM yyyy", "Fri 5 Mar 2020", None),
    ],
)
def test_arff_dates_are_javas(pattern, text, expected):
    if expected is None:
        with pytest.raises(PukekoError, match=r"Line 4: .* not a real date"):
            dated(pattern, text)
    else:
        moment = datetime.fromisoformat(expected).replace(tzinfo=UTC)
        assert dated(pattern, text).data.columns[0][0] == round(moment.timestamp() * 1000)


@pytest.mark.parametrize("years", [-79.9, -60, 0, 19.9])
def test_a_two_digit_year_is_from_80_years_ago_to_20_ahead(years):
    day = datetime.now().date() + timedelta(days=365.25 * years)
    assert cells_of(dated("dd/MM/yy", f"{day:%d/%m/%y}").data) == {"d": [str(day)]}


def test_text_after_the_pattern_is_passed_over_with_a_note():
    reading = dated("yyyy-MM-dd", "2020-03-04", "2020-03-05 14:30")
    assert cells_of(reading.data) == {"d": ["2020-03-04", "2020-03-05"]}
    assert "“2020-03-05 14:30” are read only as far" in said(reading.notes)


@pytest.mark.parametrize("pattern", ["EEEE, d MMMM yyyy h:mm:ss a z", "yyyyDDDkkmmssSSS"])
def test_a_pattern_survives_saving(tmp_path, pattern):
    seconds = random.Random(0).sample(range(-(10**10), 10**10), 100)
    data = Dataset((Attribute("d", Kind.DATE, date_format=pattern),), (np.array(seconds) * 1e3,))
    save(data, tmp_path / "a.arff")
    again = load(tmp_path / "a.arff")
    assert (again.attributes, cells_of(again)) == (data.attributes, cells_of(data))


@pytest.mark.parametrize("name", ["zh_CN.UTF-8", "de_DE.UTF-8"])
def test_the_locale_changes_nothing(tmp_path, name):
    before = locale.setlocale(locale.LC_ALL)
    try:
        locale.setlocale(locale.LC_ALL, name)
    except locale.Error:
        pytest.skip(f"{name} is not installed")
    try:
        save(dated("dd-MMM-yyyy", "05-Mar-2020").data, tmp_path / "a.arff")
        assert cells_of(read(tmp_path / "a.arff").data) == {"d": ["2020-03-05"]}
    finally:
        locale.setlocale(locale.LC_ALL, before)
    assert "05-Mar-2020" in (tmp_path / "a.arff").read_text()


def arrivals():
    rows = [f"{8 + i // 6}:{i % 6}0,{'no' if i < 6 else 'yes'}\n" for i in range(13)]
    return read_pasted("arrived,late\n" + "".join(rows)).data.with_default_class()


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("NaiveBayes", "08:25"),  # the mean of 8:00 to 8:50
        ("NaiveBayes", "00:10"),  # the gap between values
        ("NaiveBayes -K", "08:10 (1)"),
        ("SimpleKMeans -N 1 -V", "+/-00:38:56.664"),  # 10 minutes × √(182/12)
        ("MakeDensityBasedClusterer -W SimpleKMeans -- -N 1", "Mean = 09:00"),
        ("Discretize -B 4", "width = (10:00 − 08:00)/4 = 00:30"),
        ("Discretize -F -B 2", "08:00, 08:10"),
        ("weka.filters.supervised.attribute.Discretize", "The best is 08:55"),
        ("InfoGainAttributeEval", "(-inf, 08:55]"),
        ("DiscretizeByKMeans", "08:00, 08:10"),
        ("SmoothByBins", "08:00, 08:10"),
        ("Normalize", "(08:10 − 08:00) / (10:00 − 08:00)"),
        ("Standardize", "/ 13 = 09:00"),
        ("QuartileFences", "09:30"),
        ("ZScore", "09:00"),
    ],
)
def test_results_and_their_working_print_times(line, wanted):
    result, _, steps = outcome(parse_scheme(line), arrivals())
    text = "\n".join([getattr(result, "text", ""), *working_text(steps)])
    assert wanted in text
    assert not re.findall(r"(?<![\d.])\d{6,}", text)


def test_practice_asks_for_a_time_and_its_hint_does_not_tell_it():
    step = outcome(parse_scheme("Discretize -B 4"), arrivals())[2][0]
    marks = [mark(step.figures[0], typed) for typed in ("0:30", "00:30:00", "0:31", "1800000")]
    assert marks == [Mark.RIGHT, Mark.RIGHT, Mark.WRONG, Mark.WRONG]
    assert "00:30" not in " ".join(hint(step))
