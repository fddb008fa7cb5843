"""Which columns open as identifiers, as free text and as the default class."""

import sqlite3
from contextlib import closing

import arff
import numpy as np
import pandas as pd
import pytest

from algorithms import Kind, from_frame, load, save
from algorithms.data.loading import read, read_pasted
from algorithms.data.reading import ReadChoices

ROWS = 40
_random = np.random.default_rng(0)
COUNT = list(range(1, ROWS + 1))
SHUFFLED = _random.permutation(COUNT).tolist()
SCATTERED = _random.choice(np.arange(1000, 90_000), ROWS, replace=False).tolist()
FEW = (_random.integers(4, size=ROWS)).tolist()
FRACTIONS = [number + 0.25 for number in COUNT]
CODES = [f"C{number}-K" for number in SCATTERED]
PEOPLE = [
    family + given for family in "赵钱孙李周吴郑王" for given in ("伟", "芳", "秀英", "磊", "静")
]
PASSENGERS = [f"Family{number}, Mr. Owen Harris" for number in COUNT]
PHONES = [13_800_000_000 + number for number in SCATTERED]
MAILS = [f"user{number}@example.org" for number in SCATTERED]
PROSE = [f"the parcel came after {number} days and was torn" for number in COUNT]
REVIEWS = [f"{name}觉得这家店的服务很好，下次还会再来" for name in PEOPLE]


def frame_with(name, values):
    rows = range(len(values))
    return pd.DataFrame(
        {name: values, "size": [1.5 * (i % 7) for i in rows], "buys": ["yn"[i % 2] for i in rows]}
    )


def opened(frame, tmp_path):
    frame.to_csv(tmp_path / "table.csv", index=False)
    return load(tmp_path / "table.csv")


def cases(*groups):
    return [
        pytest.param(name, values, id=f"{name}-{values[0]}-{len(values)}")
        for names, values in groups
        for name in names.split("|")
    ]


@pytest.mark.parametrize(
    ("name", "values"),
    cases(
        ("id|ID|Id|No.|no|#|Unnamed: 0||index|RowNumber|S.No|Sr. No.|S/N|RID|TID|Ｉｄ", COUNT),
        ("序号|编号|序 号|样本编号|序號|行号|Serial No.|Row|obs|No", COUNT),
        ("id|No.|序号|RID", [1, 2, 3, 4]),
        ("No.|PassengerId", SHUFFLED),
        ("样本号|住院号|Order|instant|patient_nbr", COUNT),
        ("Day|Example", [f"D{number}" for number in COUNT[:14]]),
        ("No.", sorted(SCATTERED)),
        ("customerID|CustomerId|customer_id|CUSTOMERID|userid|Emp ID|id_cliente", SCATTERED),
        ("学号|学号(必填)|工号|订单号|用户ID|身份证号|Roll No|Order Number|Unnamed: 0", SCATTERED),
        ("Sample code number", [*SCATTERED[:-2], *SCATTERED[:2]]),
        ("customerID|Loan_ID|code|编号|ticket|anything", CODES),
        ("姓名|学生姓名|name|Full Name|who", PEOPLE),
        ("姓名", [*PEOPLE[:-4], *PEOPLE[:4]]),
        ("姓名", PEOPLE[:12]),
        ("Name", PASSENGERS),
        ("email|E-mail|邮箱|contact", MAILS),
        ("phone|Phone Number|手机号|联系电话|mobile", PHONES),
        ("ref", [f"{number:06}" for number in SCATTERED]),
    ),
)
def test_an_identifier_is_known_by_its_name_and_its_values(name, values, tmp_path):
    data = opened(frame_with(name, values), tmp_path)
    assert data.identifiers == (0,)
    assert data.attributes[0].kind is not Kind.STRING


@pytest.mark.parametrize(
    ("name", "values"),
    cases(
        ("x|X|t|n|day|week|age|paid|width|valid|grid|humid|rank|month no|price index", COUNT),
        ("No. of children|number of rooms|num_orders|id count|信号|人数|atomic number", COUNT),
        ("鞋号|型号", COUNT),
        ("quarter", ["Q1", "Q2", "Q3", "Q4"]),
        ("year|年份", [1980 + number for number in COUNT]),
        ("x", [1, 2, 3]),
        ("NO|number|index|income|paid|key", SCATTERED),
        ("No.|id|store_id|编号|phone|No. of children", FEW),
        ("ID|index", FRACTIONS),
        ("No.", [3, 1, 8, 4]),
        ("name|姓名|city", PEOPLE[:5]),
        ("outlook", PEOPLE[:14]),
        ("name|customerID", PEOPLE[:8] * 5),
        ("answer", PROSE[:4] * 10),
        ("weight", [f"{number}{('kg', 'lb', ' st')[number % 3]}" for number in SCATTERED]),
        ("id", pd.date_range("2024-01-01", periods=ROWS).tolist()),
    ),
)
def test_a_look_alike_stays_an_input(name, values, tmp_path):
    data = opened(frame_with(name, values), tmp_path)
    assert not data.identifiers and not data.attributes[0].is_free_text


def test_without_a_header_only_a_count_before_several_columns_is_an_identifier():
    wide = "\n".join(f"{i},{i % 7}.5,{i % 3},{i % 2}" for i in COUNT)
    narrow = "\n".join(f"{i},{i % 7}.5" for i in COUNT)
    assert read_pasted(wide).data.identifiers == (0,)
    assert read_pasted(narrow).data.identifiers == ()


def test_every_source_but_arff_gives_the_role_and_says_so(tmp_path):
    frame = frame_with("学号", SCATTERED)
    frame.to_csv(tmp_path / "t.csv", index=False)
    save(from_frame(frame), tmp_path / "t.xlsx")
    with closing(sqlite3.connect(tmp_path / "t.db")) as database:
        frame.to_sql("t", database, index=False)
    readings = [read(tmp_path / name) for name in ("t.csv", "t.xlsx", "t.db")]
    for reading in (*readings, read_pasted(frame.to_csv(sep="\t", index=False))):
        assert reading.data.identifiers == (0,)
        assert any("学号 is taken as an identifier" in str(note) for note in reading.notes)
    assert from_frame(frame).identifiers == (0,)

    rows = "".join(f"{number},a\n" for number in COUNT)
    text = f"@relation r\n@attribute id numeric\n@attribute class {{a}}\n@data\n{rows}"
    assert read_pasted(text).data.identifiers == ()


@pytest.mark.parametrize("texts", [PROSE, REVIEWS, PROSE[:20] * 2])
def test_free_text_is_a_string_and_never_the_default_class(texts, tmp_path):
    data = opened(frame_with("said", texts)[["size", "buys", "said"]], tmp_path)
    assert data.attributes[2].kind is Kind.STRING and not data.identifiers
    assert data.with_default_class().class_attribute.name == "buys"
    chosen = ReadChoices(types=(("said", Kind.NOMINAL),))
    assert load(tmp_path / "table.csv", chosen).attributes[2].is_nominal


@pytest.mark.parametrize(
    ("names", "wanted"),
    [
        *((f"{name},a,b", name) for name in ("class", "Label", "TARGET", "class_label", "类别")),
        ("Pclass,a,b", "b"),
        ("target weight,a,b", "b"),
        ("class,target,b", "b"),
        ("a,b,id", "b"),
    ],
)
def test_the_default_class(names, wanted):
    rows = "".join(f"{i % 2},{i % 3},{i}\n" for i in COUNT)
    data = read_pasted(f"{names}\n{rows}").data
    assert data.class_index is None
    assert data.with_default_class().class_attribute.name == wanted


def test_arff_keeps_the_roles_in_comments_that_other_readers_pass_over(tmp_path):
    frame = frame_with("label", FEW).assign(id=COUNT, said=PROSE)
    data = opened(frame, tmp_path).with_identifiers("size")
    assert save(data, tmp_path / "t.arff") == ()
    again = load(tmp_path / "t.arff")
    assert again.attributes == data.attributes
    assert again.with_default_class().class_attribute.name == "label"
    assert len(arff.loads((tmp_path / "t.arff").read_text("utf-8"))["data"]) == ROWS


def test_saving_as_csv_says_which_roles_it_cannot_keep(tmp_path):
    data = opened(frame_with("id", COUNT), tmp_path)
    assert save(data, tmp_path / "same.csv") == ()
    [loss] = save(data.with_inputs("id").with_identifiers("size"), tmp_path / "other.csv")
    assert str(loss).endswith("another role for: id, size.")


@pytest.mark.parametrize(
    ("remarks", "wanted"),
    [([""] * ROWS, "buys"), (["转学"] + [""] * (ROWS - 1), "buys"), (["好", "差"] * 20, "备注")],
)
def test_a_last_column_of_rare_remarks_is_not_the_default_class(remarks, wanted, tmp_path):
    data = opened(frame_with("x", FEW).assign(备注=remarks), tmp_path)
    assert data.with_default_class().class_attribute.name == wanted


def test_a_note_in_the_margin_is_not_the_default_class():
    data = read_pasted("size,buys,\n1,y,\n2,n,check\n3,y,\n4,n,\n").data
    assert data.with_default_class().class_attribute.name == "buys"
