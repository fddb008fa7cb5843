"""LIBSVM, KEEL, Orange, JSON, Stata and SPSS."""

import gzip
import json
import random
import struct
import sys
from datetime import date, datetime, time

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import xlsxwriter
from sklearn.datasets import dump_svmlight_file

from algorithms.core.messages import PukekoError
from algorithms.data import limits
from algorithms.data.attribute import Kind
from algorithms.data.loading import load, read, read_pasted
from algorithms.data.matching import conform
from algorithms.data.reading import ReadChoices
from tests.data.cells import cells_of, kinds_of, said


def class_of(data):
    return data.with_default_class().class_attribute.name


def identifiers_of(data):
    return [each.name for each in data.attributes if each.identifier]


@pytest.mark.parametrize(
    "text",
    [
        "+1 1:0.5 3:2\n-1 2:1\n1\n",
        "# made by hand\r\n\r\n+1\t1:5e-1\t3:2  # first\r\n -1 2:1 \r\n1.0",
    ],
)
def test_libsvm_has_wekas_columns(text):
    reading = read_pasted(text)
    assert cells_of(reading.data) == {
        "att_1": [0.5, 0, 0],
        "att_2": [0, 1, 0],
        "att_3": [2, 0, 0],
        "class": ["1", "-1", "1"],
    }
    assert "read as labels" in said(reading.notes)
    amounts = read_pasted(text, ReadChoices(types=(("class", Kind.NUMERIC),))).data
    assert cells_of(amounts)["class"] == [1, -1, 1]


@pytest.mark.parametrize("seed", range(6))
def test_libsvm_reads_what_scikit_learn_wrote(tmp_path, seed):
    rng = np.random.default_rng(seed)
    table = rng.normal(size=(12, 5)).round(4) * (rng.random((12, 5)) < 0.5)
    table[-1], target = 1.5, rng.normal(size=12).round(3)
    dump_svmlight_file(table, target, str(tmp_path / "rows"), zero_based=bool(seed % 2))
    data = load(tmp_path / "rows")
    assert np.array_equal(data.stacked().T, np.column_stack([table, target]))


def test_a_libsvm_test_set_may_lack_the_last_positions():
    train = read_pasted("spam 1:1 3:2\nham 2:1\n").data.with_default_class()
    test = conform(read_pasted("ham 1:4\nham 2:0.5\n").data, train.header)
    assert cells_of(test) == {
        "att_1": [4, 0],
        "att_2": [0, 0.5],
        "att_3": [0, 0],
        "class": ["ham", "ham"],
    }


@pytest.mark.parametrize("row", ["1 2:x", "1 3:1 2:1", "1 2", "2:1 3:1", f"1 {10**30}:1"])
def test_a_bad_libsvm_row_is_named(row):
    with pytest.raises(PukekoError, match="Line 5: A LIBSVM row"):
        read_pasted(f"1 1:1\n\n0 2:1\n1 1:3\n{row}\n0 1:1\n")


def test_a_far_libsvm_position_is_refused():
    with pytest.raises(PukekoError, match="limit of 250,000 columns"):
        read_pasted("1 1:1\n0 2000000000:1\n")


def test_times_beside_numbers_are_not_libsvm():
    assert read_pasted("1\t9:58\n2\t10:30\n3\t11:05\n").data.attributes[1].is_time


KEEL = """@relation seeds
@attribute Class{positive, negative}
@attribute Tray integer[1,9]
@attribute Length real [1.0, 9.0]
@inputs Length
@output Class
@data
negative, 1, 2.5
positive, 2, <null>
"""


def test_keel_names_its_class_and_its_inputs():
    data = read_pasted(KEEL).data
    assert cells_of(data) == {
        "Class": ["negative", "positive"],
        "Tray": [1, 2],
        "Length": [2.5, None],
    }
    assert (class_of(data), identifiers_of(data)) == ("Class", ["Tray"])


def test_keel_faults_name_their_line():
    with pytest.raises(PukekoError, match=r"Line 6: .* no attribute Kind"):
        read_pasted(KEEL.replace("@output Class", "@output Kind"))
    with pytest.raises(PukekoError, match="Line 10: "):
        read_pasted(KEEL + "positive, 3\n")


ORANGE = [
    ["sail", "boat", "wind", "crew", "seen", "w", "memo"],
    ["no yes not\\ sure", "string", "c", "discrete", "time", "continuous", "s"],
    ["class", "meta", "unit=knots", "", "", "weight", "ignore"],
    ["yes", "Ann", "4.5", "2", "2024-03-05", "2", "x"],
    ["no", "Bo", "~", "1", "?", "0.5", "y"],
]


@pytest.mark.parametrize("form", ["\t", ",", "xlsx"])
def test_orange_declares_types_and_roles(tmp_path, form):
    path = tmp_path / "sailing"
    if form == "xlsx":
        with xlsxwriter.Workbook(path) as book:
            sheet = book.add_worksheet()
            for place, row in enumerate(ORANGE):
                sheet.write_row(place, 0, row)
    else:
        path.write_text("\n".join(map(form.join, ORANGE)))
    reading = read(path)
    data = reading.data
    assert cells_of(data) == {
        "sail": ["yes", "no"],
        "boat": ["Ann", "Bo"],
        "wind": [4.5, None],
        "crew": ["2", "1"],
        "seen": ["2024-03-05", None],
    }
    assert kinds_of(data) == ["nominal", "string", "numeric", "nominal", "date"]
    assert data.attributes[0].labels == ("no", "yes", "not sure")
    assert (class_of(data), identifiers_of(data)) == ("sail", ["boat"])
    assert data.weights.tolist() == [2, 0.5]
    assert "ignore memo" in said(reading.notes)


@pytest.mark.parametrize(
    "header",
    [
        "x\ty\nc\td\n\t",
        "x\ty\nc\td\n",
        "x\ty\nc\td\n\tc",
        "x\ty\ncontinuous\tdiscrete",
        "x\tcD#y",
        "Sailing\n\nx\ty\n \nc\td\n\tclass",
        "```\nx\ty\nc\td\n\tc",
    ],
)
def test_orange_headers_in_their_short_forms(header):
    assert cells_of(read_pasted(f"{header}\n1\t0\n2\t1\n").data) == {"x": [1, 2], "y": ["0", "1"]}


@pytest.mark.parametrize("text", ["u,v\nc,d\nc,m\na,b\n", "C#mark,v\nc,d\nx,y\na,b\n"])
def test_letters_that_are_data_are_no_orange_header(text):
    assert "Orange" not in said(read_pasted(text).notes)


def test_a_word_in_a_continuous_orange_column_is_named():
    with pytest.raises(PukekoError, match="Line 5: “high” is not a number"):
        read_pasted("x\ty\nc\td\n\tclass\n1\ta\nhigh\tb\n")


FRAME = pd.DataFrame({"城市": ["北京", None, "上海"], "rain": [1.25, 3, None]})


@pytest.mark.parametrize(
    "text",
    [
        *(FRAME.to_json(orient=orient) for orient in ("records", "split", "columns")),
        FRAME.to_json(orient="table", index=False),
        FRAME.to_json(orient="records", lines=True),
        FRAME.to_json(orient="records", lines=True).replace("\n", ",\r\n\r\n"),
        FRAME.to_json(orient="records", indent=2),
        json.dumps({"ok": 1, "result": {"rows": json.loads(FRAME.to_json(orient="records"))}}),
        json.dumps(FRAME.to_dict("list")),
        f"```json\n// exported today\n{FRAME.to_json(orient='records')}\n```",
        '[{"城市": "北京", "rain": 1.250}, {"rain": "3"},]\n[{"城市": "上海"}]',
        '[["城市", "rain"], ["北京", 1.25], [null, 3], ["上海", null]]',
    ],
)
def test_json_in_each_shape_gives_one_table(tmp_path, text):
    (tmp_path / "rain.gz").write_bytes(gzip.compress(text.encode()))
    data = load(tmp_path / "rain.gz")
    assert cells_of(data) == {"城市": ["北京", None, "上海"], "rain": [1.25, 3, None]}


def test_json_loses_no_field_and_no_digit():
    text = '{"a": {"b": 1}, "n": 9007199254740993, "t": [1, "x"], "k": true, "k": "x\\ud800"}\n' * 2
    reading = read_pasted(text)
    first = {name: cells[0] for name, cells in cells_of(reading.data).items()}
    assert first == {"a.b": 1, "n": "9007199254740993", "t": '[1, "x"]', "k": "true", "k_2": "x?"}
    assert "Nested fields" in said(reading.notes)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('[{"a": 1},\n{"a": 2}', "Line 2: The JSON is damaged"),
        ('{"a": 1}\n{"a": 2}\n{"a": ', "Line 3: The JSON is damaged"),
        ("[{'a': 1}]", "double quotes"),
        ('[{"a": 1},\n7]', "Line 2: A record"),
        ('{"a": [1, 2], "b": [1]}', "one value for each column"),
        ('{"a":' * 100_000, "too deeply"),
    ],
    ids=range(6),
)
def test_damaged_json_is_explained(text, words):
    with pytest.raises(PukekoError, match=words):
        read_pasted(text)


def test_json_with_new_keys_in_every_record_meets_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 1_000)
    with pytest.raises(PukekoError, match="limit of"):
        read_pasted(json.dumps([{"a": {f"k{n}": 1}} for n in range(40)]))


SURVEY = pd.DataFrame(
    {
        "sex": [2, 1, 9],
        "agree": [1, 3, 5],
        "town": ["北京", "", "007"],
        "born": [date(1950, 1, 31), None, date(2020, 3, 5)],
        "woke": [time(6, 30), time(9, 58, 3), None],
        "sent": [datetime(2024, 3, 5, 14, 30, 1), None, None],
    }
)
LABELS = {"sex": {1: "男", 2: "女", 3: "其他", 9: "拒答"}, "agree": {1: "never", 5: "always"}}


@pytest.fixture(params=["sav", "zsav", "dta"])
def survey(request, tmp_path):
    path = tmp_path / f"问卷.{request.param}"
    if request.param == "dta":
        labels = LABELS | {"sex": {1: "男", 2: "女", 3: "其他", "a": "拒答"}}
        frame = SURVEY.assign(sex=[2, 1, "a"])
        options = {"missing_user_values": {"sex": ["a"]}, "variable_value_labels": labels}
        pyreadstat.write_dta(frame, tmp_path / "written", **options)
    else:
        options = {"missing_ranges": {"sex": [9]}, "variable_value_labels": LABELS}
        pyreadstat.write_sav(
            SURVEY, tmp_path / "written", compress=path.suffix == ".zsav", **options
        )
    return (tmp_path / "written").rename(path)


def test_a_survey_keeps_its_labels_gaps_and_dates(survey):
    reading = read(survey)
    assert cells_of(reading.data) == {
        "sex": ["女", "男", None],
        "agree": [1, 3, 5],
        "town": ["北京", None, "007"],
        "born": ["1950-01-31", None, "2020-03-05"],
        "woke": ["06:30", "09:58:03", None],
        "sent": ["2024-03-05 14:30:01", None, None],
    }
    assert reading.data.attributes[0].labels == ("男", "女", "其他")
    assert "Only some codes of agree" in said(reading.doubts)
    swapped = ReadChoices(types=(("sex", Kind.NUMERIC), ("agree", Kind.NOMINAL)))
    cells = cells_of(load(survey, swapped))
    assert (cells["sex"], cells["agree"]) == ([2, 1, None], ["never", "3", "always"])


def test_a_cut_survey_is_refused_and_a_long_one_meets_the_limit(survey, monkeypatch):
    whole = survey.read_bytes()
    with monkeypatch.context() as patch, pytest.raises(PukekoError, match="limit of"):
        patch.setattr(limits, "MAX_CELLS", 10)
        load(survey)
    for size in random.Random(0).sample(range(20, len(whole) - 150), 2):
        survey.write_bytes(whole[:size])
        with pytest.raises(PukekoError, match="damaged or incomplete"):
            load(survey)


@pytest.mark.parametrize("version", [114, 118])
def test_stata_dates_are_those_that_pandas_reads(tmp_path, version):
    units = {unit: unit for unit in ("td", "tw", "tm", "tq", "th", "ty")}
    days = pd.to_datetime(["1955-08-17", "2024-12-31", None])
    frame = pd.DataFrame(dict.fromkeys(units, days)).assign(x=np.float32([0.1, 2.7, 16777216]))
    frame.to_stata(tmp_path / "a", version=version, convert_dates=units, write_index=False)
    again = pd.read_stata(tmp_path / "a")
    expected = {unit: [*(str(day.date()) for day in again[unit][:2]), None] for unit in units}
    assert cells_of(load(tmp_path / "a")) == expected | {"x": [0.1, 2.7, 16777216]}


@pytest.mark.parametrize("version", [114, 117])
def test_an_old_stata_file_in_gbk(tmp_path, version):
    def raw(texts):
        return [text.encode("gbk").decode("latin-1") for text in texts]

    towns, jobs = ["北京市", "上海市", "广东省"], ["工人", "农民", "学生"]
    frame = pd.DataFrame({"town": raw(towns), "job": pd.Categorical(raw(jobs))})
    frame.to_stata(tmp_path / "a", version=version, write_index=False)
    reading = read(tmp_path / "a")
    assert cells_of(reading.data) == {"town": towns, "job": jobs}
    assert "gb18030" in said(reading.notes)


def test_an_spss_file_that_crashes_the_library_is_refused(tmp_path, monkeypatch):
    if sys.platform != "linux":  # Other builds may survive this file, so a stand-in dies instead.
        (stand_in := tmp_path / "dying.py").write_text("import os; os.read(0, 1); os._exit(3)")
        monkeypatch.setattr("algorithms.data.formats.readstat.__file__", str(stand_in))
    path = tmp_path / "a.sav"
    pyreadstat.write_sav(SURVEY, path, variable_value_labels={"sex": LABELS["sex"]})
    # The record that ties the value labels to variable 1 now names one that is not there.
    tie = struct.pack("3i", 4, 1, 1)
    path.write_bytes(path.read_bytes().replace(tie, struct.pack("3i", 4, 1, 156), 1))
    with pytest.raises(PukekoError, match="SPSS file is damaged"):
        load(path)


def test_libsvm_may_be_typed_with_a_chinese_input_method(tmp_path):
    (tmp_path / "f.libsvm").write_text("+1 1：0.5\u30003:1\n-1 2:1 3：2\n", encoding="utf-8")
    assert load(tmp_path / "f.libsvm").matrix()[:, :3].tolist() == [[0.5, 0, 1], [0, 1, 2]]
