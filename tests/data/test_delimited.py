"""Text tables as people save and type them."""

import gzip

import pytest

from algorithms.core.messages import PukekoError
from algorithms.data.attribute import Kind
from algorithms.data.loading import load, read, read_pasted
from algorithms.data.reading import DateOrder, ReadChoices
from tests.data.cells import cells_of, kinds_of, said

HEADER = "name,day,price,sold\n"
ROWS = """Ann Lee,2024-03-05,1250.5,yes
Bo,2024-03-17,-3.25,no
Cy,2024-11-02,,yes
Di,2023-01-30,7,no
"""
CLEAN = HEADER + ROWS
CELLS = {
    "name": ["Ann Lee", "Bo", "Cy", "Di"],
    "day": ["2024-03-05", "2024-03-17", "2024-11-02", "2023-01-30"],
    "price": [1250.5, -3.25, None, 7],
    "sold": ["yes", "no", "yes", "no"],
}
SEMICOLONS = CLEAN.replace(",", ";")


def with_days(*days):
    text = CLEAN
    for old, new in zip(CELLS["day"], days, strict=True):
        text = text.replace(old, new)
    return text


UNTIDY = {
    "clean": CLEAN,
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "full-width commas": CLEAN.replace(",", "，"),
    "both commas": HEADER + ROWS.replace(",2024", "，2024").replace(",no", "，no"),
    "full-width digits": CLEAN.replace("1250.5", "１２５０．５"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "aligned": CLEAN.replace("Ann Lee", '"Ann Lee"').replace(",,", ",?,").replace(",", "   "),
    "all quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    "decimal comma": SEMICOLONS.replace(".", ","),
    "thousands points": SEMICOLONS.replace(".", ",").replace("1250", "1.250"),
    "thousands spaces": SEMICOLONS.replace(".", ",").replace("1250", "1\xa0250"),
    "thousands commas": CLEAN.replace("1250.5", '"1,250.50"'),
    "currency": CLEAN.replace("1250.5", "￥1250.5").replace("-3.25", "-￥3.25"),
    "unit": CLEAN.replace("1250.5", "1250.5元").replace(",7,", ",7 元,"),
    "brackets": CLEAN.replace("-3.25", "(3.25)"),
    "typographic minus": CLEAN.replace("-3.25", "−3.25"),
    **{f"gap {gap}": CLEAN.replace(",,", f",{gap},") for gap in ("NA", "#N/A", "-", "无", "？")},
    "title": "Sales report\n" + CLEAN,
    "padded title": "Sales report,,,\n,,,\n" + CLEAN,
    "title with a comma": "Sales, March\n\n" + CLEAN,
    "details": "Exported:,2024-12-01,,\nBy:,Wu,,\n" + CLEAN,
    "comments": "# made by hand; in a hurry\n# twice\n" + CLEAN,
    "group names": "Who,,What,\n" + CLEAN,
    "names over two rows": "name,,Sale,\n,day,price,sold\n" + ROWS,
    "names under a group": "name,Sale,,sold\n,day,price,\n" + ROWS,
    "units row": HEADER + ",,(yuan),\n" + ROWS,
    "second header": HEADER + "姓名,日期,价格,售出\n" + ROWS,
    "header again": CLEAN.replace("Cy,", HEADER + "Cy,"),
    "total": CLEAN + "合计,,1254.25,\n",
    "mean": CLEAN + "Average,,418.08,\n",
    "footnote": CLEAN + "\nSource: the till\n",
    "unmarked notes": CLEAN + "\nCounted by group three in May\n以上数据仅供教学使用\n",
    "footnote with commas": CLEAN + "Note: cash, card, cheque, voucher, or credit\n",
    "footnote in two cells": CLEAN + "\nSource:,the till,,\n",
    "statistics": CLEAN + "平均值,,418.1,\n最高,,1250.5,\n最低,,-3.25,\n",
    "subtotals": CLEAN.replace("Cy,", "小计,,1247.25,\nCy,") + "小计,,7,\n总计,,1254.25,\n",
    "accounting": CLEAN.replace("-3.25", " $ (3.25)").replace(",7,", ", $   7.00 ,"),
    "ten thousands": CLEAN.replace("1250.5", "0.12505万"),
    "saved by Weka": CLEAN.replace("Ann Lee", "'Ann Lee'").replace(",,", ",?,"),
    "empty rows": CLEAN.replace("Bo,", "\n,,,\n  \nBo,") + ",,,\n",
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "sep line": "sep=;\n" + SEMICOLONS,
    "code fence": f"```csv\n{CLEAN}```\n",
    "markdown": "".join(
        f"| {line.replace(',', ' | ')} |\n"
        for line in (HEADER + "---,---,---,---\n" + ROWS).splitlines()
    ),
    "letter case": CLEAN.replace("7,no", "7,NO").replace(",,yes", ",,Yes"),
    "day first": with_days("05/03/2024", "17/03/2024", "02/11/2024", "30/01/2023"),
    "month first": with_days("3/5/24", "3/17/24", "11/2/24", "1/30/23"),
    "chinese dates": with_days("2024年3月5日", "2024年3月17日", "2024/11/2", "2023.1.30"),
    "month names": with_days("5 Mar 2024", "17-Mar-24", '"November 2nd, 2024"', "30JAN 2023"),
}


@pytest.mark.parametrize("quickly", [False, True])
@pytest.mark.parametrize("way", UNTIDY)
def test_an_untidy_table_reads_as_the_clean_one(way, quickly, in_small_blocks):
    if quickly:
        in_small_blocks()
    reading = read_pasted(UNTIDY[way])
    assert cells_of(reading.data) == CELLS
    assert kinds_of(reading.data) == ["nominal", "date", "numeric", "nominal"]
    assert not reading.questions


def test_a_clean_table_opens_without_a_word():
    assert read_pasted(CLEAN).notes == ()


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        *((each, ("天气", "晴天", "下雨")) for each in ("utf-8", "utf-8-sig", "utf-16", "gbk")),
        ("big5", ("產品", "保溫杯", "電風扇")),
        ("cp1252", ("Käse", "würzig", "süß")),
        ("utf-8", ("name", "Buë Tôbî-Saçfösä", "Zoë")),
    ],
)
def test_encodings(tmp_path, encoding, words):
    name, *labels = words
    path = tmp_path / "数据 (1).CSV"
    path.write_bytes(f"{name},n\r\n{labels[0]},1\r\n{labels[1]},2\r\n".encode(encoding))
    data = load(path)
    assert cells_of(data) == {name: labels, "n": [1, 2]}
    assert data.relation == "数据 (1)"


def test_content_decides_the_format(tmp_path):
    (tmp_path / "a.arff").write_bytes(gzip.compress(CLEAN.encode()))
    assert cells_of(load(tmp_path / "a.arff")) == CELLS


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("1.5,a\n2.5,b\n3.5,a\n", {"column_1": [1.5, 2.5, 3.5], "column_2": ["a", "b", "a"]}),
        ("a,x\nb,y\na,x\n", {"column_1": ["a", "b", "a"], "column_2": ["x", "y", "x"]}),
        ("1\n2\n3\n", {"column_1": [1, 2, 3]}),
        ("city,2022,2023\nX,5,6\nY,7,8\n", {"city": ["X", "Y"], "2022": [5, 7], "2023": [6, 8]}),
        ("GDP\ncity,2022\nX,5\nY,7\n", {"city": ["X", "Y"], "2022": [5, 7]}),
        (",score\n0,5\n1,6\n", {"column_1": [0, 1], "score": [5, 6]}),
        (",a,b\nx,p,q\ny,p,r\n", {"column_1": ["x", "y"], "a": ["p", "p"], "b": ["q", "r"]}),
        ("a,a,a_2\n1,2,3\n", {"a": [1], "a_3": [2], "a_2": [3]}),
        ("a,b\n", {"a": [], "b": []}),
        ("#,b\n1,x\n2,y\n", {"#": [1, 2], "b": ["x", "y"]}),
        (
            "a,b,c\n,,x\n1,2,y\n3,4,x\n",
            {"a": [None, 1, 3], "b": [None, 2, 4], "c": ["x", "y", "x"]},
        ),
        ("a,b\n?,?\n1,x\n", {"a": [None, 1], "b": [None, "x"]}),
        ("Title,\na,b\nx,p\ny,q\n", {"a": ["x", "y"], "b": ["p", "q"]}),
        ("price\n1,5\n2,25\n", {"price": [1.5, 2.25]}),
        ("note\nred, white\nblue sky\nold hat\n", {"note": ["red, white", "blue sky", "old hat"]}),
        ("评语\n好，很好\n差\n还行，可以\n", {"评语": ["好，很好", "差", "还行，可以"]}),
        ("code,n\n007,1\n120,2\n", {"code": ["007", "120"], "n": [1, 2]}),
        ("id\n110101199003071234\n", {"id": ["110101199003071234"]}),
        ('code\n="007"\n="012"\n', {"code": ["007", "012"]}),
        ("a;b\n1,5;1.250\n2;3,125\n", {"a": [1.5, 2], "b": [1250, 3.125]}),
        (
            "t\n13/3/2024 2:30 PM\n1/3/2024 09:05\n",
            {"t": ["2024-03-13 14:30:00", "2024-03-01 09:05:00"]},
        ),
        ("share\n45%\n7.5%\n", {"share": [0.45, 0.075]}),
        ("gene\nAA\nAa\naa\nAaBb\naabb\n", {"gene": ["AA", "Aa", "aa", "AaBb", "aabb"]}),
        ("doors\n2\n3\n5more\n2\n5more\n4\n", {"doors": ["2", "3", "5more", "2", "5more", "4"]}),
        ("age\n<=30\n31...40\n>40\n", {"age": ["<=30", "31...40", ">40"]}),
        ("g,n\nlow,1\nhigh,2\naverage,9\n", {"g": ["low", "high", "average"], "n": [1, 2, 9]}),
        ("firm,n\nShell,9\nBP,8\nTotal,7\n", {"firm": ["Shell", "BP", "Total"], "n": [9, 8, 7]}),
        ("to,n\nX,1\nY,2\nAll Saints,3\n", {"to": ["X", "Y", "All Saints"], "n": [1, 2, 3]}),
        ("post,n\nok,1\n#a b c d e,\n", {"post": ["ok", "#a b c d e"], "n": [1, None]}),
        ("month\n2024.1\n2024.9\n2024.10\n", {"month": ["2024.1", "2024.9", "2024.10"]}),
        ("a,b\nb,c\nc,a\n", {"column_1": ["a", "b", "c"], "column_2": ["b", "c", "a"]}),
        (
            '"a" "b"\n"p" 5 "x"\n"q" 6 "y"\n"r" 7 "y"\n',
            {"column_1": ["p", "q", "r"], "a": [5, 6, 7], "b": ["x", "y", "y"]},
        ),
        ("who,n\nAl,1\nBo,8\nMax,8\n", {"who": ["Al", "Bo", "Max"], "n": [1, 8, 8]}),
        ("hue,n\n#fff,1\n#000,2\n#abc,\n", {"hue": ["#fff", "#000", "#abc"], "n": [1, 2, None]}),
        ("who,n\nAl,1\nBo,2\n\nCy,\n", {"who": ["Al", "Bo", "Cy"], "n": [1, 2, None]}),
        ("symbol\nCo\nCO\nm2\nm²\n", {"symbol": ["Co", "CO", "m2", "m²"]}),
        ("land\nNA\nNO\nNo\n", {"land": ["NA", "NO", "No"]}),
        ("answer\n(1)\n(2)\n(1)\n", {"answer": ["(1)", "(2)", "(1)"]}),
        ("grade\n1-\n2\n2-\n", {"grade": ["1-", "2", "2-"]}),
        ("pay\n1.2万\n8000\n3亿\n", {"pay": [12_000, 8_000, 3e8]}),
        ("song,n\n'90s hits,1\nkids',2\n", {"song": ["'90s hits", "kids'"], "n": [1, 2]}),
        ("band\n'(1-2]'\n'(2-3]'\n", {"band": ["'(1-2]'", "'(2-3]'"]}),
        ('a,b\n"say ""hi"",\nnow",5"\n', {"a": ['say "hi",\nnow'], "b": ['5"']}),
        ("t\n2024/3/5 下午2:30\n", {"t": ["2024-03-05 14:30:00"]}),
        ("t\n2024-03-05T08:00:00+08:00\n", {"t": ["2024-03-05"]}),
    ],
)
@pytest.mark.parametrize("quickly", [False, True])
def test_what_only_looks_like_untidiness_is_kept(text, cells, quickly, in_small_blocks):
    if quickly:
        in_small_blocks(8)
    assert cells_of(read_pasted(text).data) == cells


@pytest.mark.parametrize(
    ("text", "words", "choices", "cells"),
    [
        (
            "n\n1\n2\n\nl3\n4\n",
            ["l3", "line 5"],
            ReadChoices(types=(("n", Kind.NUMERIC),)),
            [1, 2, None, 4],
        ),
        (
            "n\n1.0\n2\nl3\n4\n5\n",
            ["l3"],
            ReadChoices(types=(("n", Kind.NOMINAL),)),
            ["1.0", "2", "l3", "4", "5"],
        ),
        (
            "n\n01/02/2024\n03/04/2024\n",
            ["01/02/2024", "line 2"],
            ReadChoices(date_order=DateOrder.MONTH_FIRST),
            ["2024-01-02", "2024-03-04"],
        ),
        ("n;m\n1,250;a\n3;b\n", ["1,250", "decimal"], ReadChoices(decimal=","), [1.25, 3]),
        (
            "n\n2023-04-29\n2023-04-30\n2023-04-31\n",
            ["2023-04-31", "line 4"],
            ReadChoices(types=(("n", Kind.DATE),)),
            ["2023-04-29", "2023-04-30", None],
        ),
    ],
)
def test_what_is_ambiguous_is_asked(tmp_path, text, words, choices, cells):
    path = tmp_path / "a.csv"
    path.write_text(text, "utf-8")
    with pytest.raises(PukekoError) as refusal:
        load(path)
    assert all(word in str(refusal.value) for word in words)
    assert cells_of(load(path, choices))["n"] == cells
    guess = read(path)
    assert guess.doubtful
    assert cells_of(load(path, guess.accepted(ReadChoices()))) == cells_of(guess.data)


def test_a_stray_cell_far_down_is_named(in_small_blocks):
    in_small_blocks(2_000)
    rows = [f"{number},{number / 8},a" for number in range(1_000)]
    rows[900] = "900,absent,a"
    reading = read_pasted("n,x,c\n" + "\n".join(rows))
    assert "“absent” on line 902" in said(reading.questions)
    assert cells_of(reading.data)["x"][899:902] == [899 / 8, None, 901 / 8]


@pytest.mark.parametrize("quickly", [False, True])
def test_a_leading_zero_far_down_is_kept_and_named(quickly, in_small_blocks):
    if quickly:
        in_small_blocks(2_000)
    rows = "".join(f"{number},{number}\n" for number in range(10_000, 10_400))
    reading = read_pasted(f"zip,n\n{rows}02134,5\n")
    assert [cells[-1] for cells in cells_of(reading.data).values()] == ["02134", 5]
    assert "“02134” on line 402" in said(reading.doubts)


def test_a_total_without_a_label_is_left_out():
    reading = read_pasted("who,a,b\nx,1,2\ny,3,4\nz,5,7\n,9,13\n")
    assert cells_of(reading.data)["a"] == [1, 3, 5]
    assert "Line 5" in said(reading.doubts)


def test_a_first_student_who_missed_every_test_is_no_second_header():
    reading = read_pasted("姓名,语文,数学\n张三,缺考,缓考\n李四,70,60\n王五,90,75\n赵六,1,2\n")
    assert cells_of(reading.data)["语文"] == [None, 70, 90, 1]
    assert "“缺考” on line 2" in said(reading.questions)


def test_labels_change_only_when_asked():
    text = "sky,n\nsunny,1\nSunny,2\nNA,3\nsunny,4\n"
    reading = read_pasted(text)
    assert cells_of(reading.data)["sky"] == ["sunny", "Sunny", "NA", "sunny"]
    assert all(label in said(reading.doubts) for label in ("“Sunny”", "“NA”"))
    asked = read_pasted(text, ReadChoices(merge_spellings=True, na_missing=True))
    assert cells_of(asked.data)["sky"] == ["sunny", "sunny", None, "sunny"]
    assert not asked.doubtful


def test_yes_and_no_are_one_answer_in_any_case_but_not_in_a_string():
    text = "said\nyes\nYes\nno\nyes\n"
    assert cells_of(read_pasted(text).data)["said"] == ["yes", "yes", "no", "yes"]
    for choices in ReadChoices(merge_spellings=False), ReadChoices(types=(("said", Kind.STRING),)):
        assert cells_of(read_pasted(text, choices).data)["said"] == ["yes", "Yes", "no", "yes"]


def test_a_long_number_far_down_keeps_its_digits():
    text = "id\n" + "".join(f"{n}\n" for n in range(5, 400)) + "9007199254740993\n"
    assert cells_of(read_pasted(text).data)["id"][-1] == "9007199254740993"


def test_day_counts_are_pointed_out_and_can_be_made_dates():
    text = "日期,n\n45356,1\n45357.5,2\n"
    assert "count of days" in said(read_pasted(text).doubts)
    data = read_pasted(text, ReadChoices(types=(("日期", Kind.DATE),))).data
    assert cells_of(data)["日期"] == ["2024-03-05", "2024-03-06 12:00:00"]


def test_choices_overrule_the_guesses():
    choices = ReadChoices(separator=":", skip=1, header=False)
    data = read_pasted("x\na:b\nc:d\n", choices).data
    assert cells_of(data) == {"column_1": ["a", "c"], "column_2": ["b", "d"]}


@pytest.mark.parametrize("quickly", [False, True])
@pytest.mark.parametrize(
    ("text", "words"),
    [
        (CLEAN + "Wu, Li,2024-01-01,3,no\n", "Line 6: The row has 5 cells"),
        (CLEAN.replace("Bo", '"Bo'), "Line 3: A double quote"),
        (CLEAN.replace("Bo", '"Bo').replace("Di", '"Di'), "Line 3: A double quote"),
        (CLEAN.replace("Bo,", "Note: a, b,"), "Line 3: The row has 5 cells"),
        ("", "empty"),
        (",,\n,,\n", "no table"),
        ("<html><table><tr><td>1</td></tr></table>", "Save it as xlsx or CSV"),
        ("<html><table>", "Save it as xlsx or CSV"),
    ],
)
def test_faults_are_named(text, words, quickly, in_small_blocks):
    if quickly:
        in_small_blocks()
    with pytest.raises(PukekoError, match=words):
        read_pasted(text)
