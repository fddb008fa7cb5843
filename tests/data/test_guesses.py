"""Files that invite a wrong guess at the encoding, the quotes, the decimal mark or the header."""

import csv
import io
import random

import pytest

from algorithms.core.messages import PukekoError
from algorithms.data.loading import load, read, read_pasted
from algorithms.data.reading import Layout, Quoting, ReadChoices
from tests.data.cells import cells_of, said
from workbench.widgets.editor.steps import pasted_block


def rows_of(text, choices=ReadChoices()):  # noqa: B008
    return [
        list(row) for row in zip(*cells_of(read_pasted(text, choices).data).values(), strict=True)
    ]


def joined(rows, mark):
    return "".join(mark.join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize("end", ["\r\n", "\r"])
@pytest.mark.parametrize("english", [0, 20])
@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("gbk", "身高 体重"),
        ("gbk", "温度 湿度 类别"),
        ("big5", "年齡 收入 類別"),
        ("cp932", "身長 体重"),
        ("cp1252", "Größe année"),
        ("utf-16", "身高 Größe"),
    ],
)
def test_a_few_names_over_many_numbers(tmp_path, encoding, words, english, end):
    names = [*(f"feature_{at}" for at in range(english)), *words.split()]
    chance = random.Random(1)
    rows = [[round(chance.uniform(1, 99), 1) for _ in names] for _ in range(1000)]
    path = tmp_path / "a.csv"
    path.write_bytes(joined([names, *rows], ",").replace("\n", end).encode(encoding))
    assert list(load(path).names) == names


def test_one_chinese_word_far_down(tmp_path):
    path = tmp_path / "a.csv"
    path.write_bytes(("n,note\n" + "1,ok\n" * 30_000 + "2,数据缺失\n").encode("gbk"))
    assert cells_of(load(path))["note"][-1] == "数据缺失"


@pytest.mark.parametrize("quickly", [False, True])
@pytest.mark.parametrize("others", [["ok", "late", "3,4"], ["1,2", "3", "3,4"], ["1,5"] * 3])
def test_between_commas_a_point_is_always_decimal(others, quickly, in_small_blocks):
    if quickly:
        in_small_blocks()
    rows = zip([2.417, 1.093, 3.251], (f'"{cell}"' for cell in others), strict=True)
    assert cells_of(read_pasted("s,other\n" + joined(rows, ",")).data)["s"] == [2.417, 1.093, 3.251]


@pytest.mark.parametrize("mark", ["\t", ";", "|"])
def test_a_column_of_text_has_no_say_in_the_decimal_mark(mark):
    rows = [[2.417, "ok"], [1.093, "3,4"], [3.251, "late"]]
    assert rows_of(joined([["s", "note"], *rows], mark)) == rows


def test_between_tabs_thousands_are_not_guessed_from_another_column():
    text = "s\tchosen\n2.417\t1,2\n1.093\t3\n"
    assert "“2.417” on line 2" in said(read_pasted(text).questions)
    assert rows_of(text, ReadChoices(decimal=",")) == [[2417, 1.2], [1093, 3]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a;b\n1,5;1.250\n2,5;3.100\n", "“1.250” on line 2 is read as 1250"),
        ("a;b\n1,5;x\n2,5;y\n", "comma is read as the decimal mark"),
        ('a,b\n"1,250",x\n"2,500",y\n', "“1,250” on line 2 is read as 1250"),
        ("a,b\n17/03/2024,01/02/2024\n18/03/2024,03/02/2024\n", "b is read in the order"),
        ("who,town\nAnn,Leeds\nBo,York\n", "taken as the names"),
        ("a,b,c\n1,2,3\n4,5\n6,7,8\n", "Line 3 has too few cells"),
        ("firm,n,big\nA,1,y\nB,2,n\nTotal,77,\n", "“Total”, is kept as data"),
        ('a,b\nx,"one\ny,two\nz,12"\nw,four\n', "inside a quoted cell"),
    ],
)
def test_a_guess_is_said(text, words):
    assert words in said(read_pasted(text).notes)


@pytest.mark.parametrize("quickly", [False, True])
@pytest.mark.parametrize("seed", range(12))
def test_loose_quotes_between_tabs_are_text(seed, quickly, in_small_blocks):
    if quickly:
        in_small_blocks(900)
    chance = random.Random(seed)
    count = chance.choice([8, 600])
    rows = [[chance.choice(["good", "bad"]), f"remark {at} here"] for at in range(count)]
    opening, *others = chance.sample(rows, 4)
    opening[1] = chance.choice(['"Never again', '"Fine" he said'])
    for row in others:
        row[1] = chance.choice(['only 12"', '"Great"', 'a "so-so" film', '"Oh'])
    assert rows_of(joined([["verdict", "comment"], *rows], "\t")) == rows


@pytest.mark.parametrize("mark", [",", "\t", ";", "|"])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("seed", range(6))
def test_what_python_writes_is_read_back(mark, quoting, seed):
    chance = random.Random(seed)
    texts = ["plain", "red, white", "a;b", 'say "hi"', "two\nlines", "it's", '"quoted"', "'90s'"]
    rows = [[chance.choice(texts), at + 0.5, chance.choice(texts)] for at in range(12)]
    file = io.StringIO()
    csv.writer(file, delimiter=mark, quoting=quoting).writerows([["a", "n", "b"], *rows])
    assert rows_of(file.getvalue()) == rows


TABLE = [[30, "cook", "no"], [41, "nurse", "yes"], [25, "cook", "no"]]


@pytest.mark.parametrize(
    "text",
    [
        '"age;""trade"";""in"""\n' + "".join('"{};""{}"";""{}"""\n'.format(*r) for r in TABLE),
        '"age,trade,in"\n' + "".join('"{},{},{}"\n'.format(*row) for row in TABLE),
        'age,trade,in\n30,cook,no\n"41,""nurse"",yes"\n25,cook,no\n',
        "age,trade,in\n" + "".join("{},'{}','{}'\n".format(*row) for row in TABLE),
        "'age'; 'the trade'; 'in'\n" + "".join("{}; '{}'; '{}'\n".format(*row) for row in TABLE),
        joined(TABLE, "::"),
        "age,trade,in\nage,What do you do?,Are you in?\n{a},{b},{c}\n" + joined(TABLE, ","),
    ],
)
def test_other_ways_to_write_a_table(text):
    assert rows_of(text) == TABLE


def test_a_quoted_title_is_one_cell():
    assert read_pasted('"Sales, March"\nwho,n\nAnn,1\nBo,2\n').data.names == ("who", "n")


def test_a_column_of_quoted_names_is_not_split():
    assert rows_of('name\n"Lee, Ann"\n"Wu, Bo"\n') == [["Lee, Ann"], ["Wu, Bo"]]


def test_a_cell_of_two_lines_in_a_lone_column_is_one_cell():
    assert rows_of('a\n"x\ny"\nz\n', ReadChoices(separator="\t")) == [["x\ny"], ["z"]]


def test_loose_quotes_pasted_into_the_grid_are_text():
    rows = [["bad", '"Never again'], ["good", "Fine"], ["bad", 'only 12"']]
    assert pasted_block(joined(rows, "\t")) == rows
    assert pasted_block('a\t"two\nlines"\nb\tc\n') == [["a", "two\nlines"], ["b", "c"]]


def test_the_quoting_can_be_chosen():
    text = 'a,b\nx,"one\ny,12"\n'
    assert rows_of(text, ReadChoices(quoting=Quoting.NONE)) == [["x", '"one'], ["y", '12"']]
    assert rows_of("a\n'x'\n'y'\n", ReadChoices(quoting=Quoting.DOUBLE)) == [["'x'"], ["'y'"]]


def test_numbers_aligned_with_spaces_before_a_tab():
    text = '12.5   4\t"river otter"\n 9.0   6\t"pine marten"\n15.5   4\t"grey seal"\n'
    assert rows_of(text) == [
        [12.5, 4, "river otter"],
        [9, 6, "pine marten"],
        [15.5, 4, "grey seal"],
    ]


def test_row_names_need_a_sign_of_r():
    assert rows_of('"age"\t"in"\n"1"\t6\t"no"\n"2"\t4\t"no"\n"3"\t7\t"yes"\n')[0] == [1, 6, "no"]
    assert rows_of('"age","in"\n"1",6,"no"\n"2",4,"no"\n"3",7,"yes"\n')[0] == [1, 6, "no"]
    with pytest.raises(PukekoError, match="Line 2"):
        read_pasted("name,age\nLee, Ann,30\nWu, Bo,40\nLi, Cy,50\n")


@pytest.mark.parametrize(
    "text",
    [
        "keep\tSee you at the library\njunk\tWin a holiday now please\nkeep\tI am late again\n",
        "好评\t这家店的东西非常好吃\n差评\t等了一个小时才送到家\n好评\t分量很足下次还会再来\n",
        "Ann,Leeds,yes\nBo,York,no\nCy,Bath,yes\nDi,Hull,no\n",
        "spam\tFree entry in our weekly prize draw\nham\tI will be late\nham\tSee you at four\n",
        "high,5more,small\nhigh,2,small\nlow,3,big\nlow,4,big\nhigh,2,small\nlow,3,big\n",
        "S001,Ann\nS002,Bo\nS003,Cy\n",
        "D1,overcast,hot\nD2,sunny,mild\nD3,sunny,cool\nD4,rainy,mild\n",
        "张三,缺考,70\n李四,80,60\n王五,90,75\n赵六,65,88\n",
        "caviar,milk,saffron\nmilk,bread,eggs\nbread,eggs,jam\njam,milk,bread\n",
    ],
)
def test_a_first_row_of_data_is_kept(text):
    assert len(read_pasted(text).data) == text.count("\n")


@pytest.mark.parametrize(
    "text",
    [
        "label\ttext\nkeep\tSee you at the library\njunk\tWin a holiday now please\n",
        "outlook,windy,play\nsunny,yes,no\nwindy,no,no\nsunny,no,yes\nwindy,yes,yes\nsunny,no,no\n",
        "text,spam\nWin a holiday right now,spam\nI will be late,ham\nSee you at four,ham\n",
        "home,away\nLeeds,York\nYork,Hull\nHull,Leeds\n",
        "Q1,Q2,Q3\nA,B,A\nB,B,C\nA,C,C\n",
        "A1,A2,class\nv1,v2,y\nv2,v2,n\nv1,v1,y\n",
        "How do you get here?,Why?\nI take the bus,It is very cheap\nI go on foot,It is so near\n",
    ],
)
def test_a_first_row_of_names_is_the_header(text):
    assert len(read_pasted(text).data) == text.count("\n") - 1


@pytest.mark.parametrize("seed", range(15))
def test_baskets_of_equal_length_keep_their_first_line(seed):
    chance = random.Random(seed)
    items = ["milk", "bread", "eggs", "jam", "tea", "rice", "tofu", "cola", "salt"]
    baskets = [chance.sample(items, 3) for _ in range(chance.randint(3, 12))]
    cells = cells_of(read_pasted(joined(baskets, ","), ReadChoices(layout=Layout.BASKETS)).data)
    read_back = [{item for item in cells if cells[item][at]} for at in range(len(baskets))]
    assert read_back == list(map(set, baskets))


@pytest.mark.parametrize("last", ["Total,77,31,", "Total,77,,", "TOTAL,9,9,yes", "Total SA,5,1,"])
def test_a_firm_called_total_stays(last):
    text = "firm,sales,staff,big\nA,10,5,no\nB,13,6,yes\nC,16,7,no\n"
    assert len(rows_of(text + last)) == 4
    assert len(rows_of(text + "Total,39,18,")) == 3


def test_a_total_of_rounded_figures_is_left_out():
    assert len(rows_of("firm,sales\nA,1000\nB,2000\nC,3000\nD,4000\nTotal,10001\n")) == 4


def test_a_clean_chinese_file_names_its_encoding(tmp_path):
    (tmp_path / "a.csv").write_bytes("身高,体重\n170,60\n".encode("gbk"))
    assert "gb18030" in said(read(tmp_path / "a.csv").notes)


@pytest.mark.parametrize(
    "foot",
    [
        "平均分,,70,60\n最高分,,90,80\n及格人数,,4,3\n及格率,,80%,60%\n",
        ",班级平均分,70,60\n,参考人数,5,5\n",
        ",参考人数,5,5\n,平均分,70,60\n",
        "Average,,70,60\nCount,,5,5\nPass rate,,80%,60%\n",
        "平均分,,58.3,50\n",  # as if a sixth student had scored 0
    ],
)
def test_counts_and_rates_under_a_grade_sheet_are_left_out(foot):
    rows = [[101 + i, name, 50 + 10 * i, 80 - 10 * i] for i, name in enumerate("甲乙丙丁戊")]
    text = "学号,姓名,语文,数学\n" + joined(rows, ",") + foot
    assert rows_of(text) == rows
    assert said(read_pasted(text).notes).count("is left out") == foot.count("\n")


def test_rows_that_are_all_named_as_rates_are_data():
    rows = [["出生率", 8, 7], ["死亡率", 6, 9], ["结婚率", 5, 4], ["人数", 70, 71]]
    assert rows_of("指标,甲地,乙地\n" + joined(rows, ",")) == rows


def test_one_percentage_among_numbers_is_the_cell_in_question():
    rows = [["5%" if row == 9 else 40 + row, "ab"[row % 2]] for row in range(30)]
    reading = read_pasted("mark,group\n" + joined(rows, ","))
    assert "“5%” on line 11 is not a numeric value" in said(reading.questions)
    assert cells_of(reading.data)["mark"][:2] == [40, 41]


@pytest.mark.parametrize(
    ("label", "grand"),
    [("{} Total", "Grand Total,,24\n"), ("{} 合计", "总计,,24\n"), ("合计", ""), ("Total", "")],
)
def test_a_total_under_each_group_is_left_out(label, grand):
    groups = {"E": (1, 2), "W": (5, 6), "S": (1, 9)}
    text, rows = "region,product,amount\n", []
    for name, (first, second) in groups.items():
        rows += [[name, "a", first], [name, "b", second]]
        text += joined([*rows[-2:], [label.format(name), "", first + second]], ",")
    assert rows_of(text + grand) == rows


def test_a_firm_called_total_stays_in_every_year():
    rows = [["BP", 0, 5], ["Eni", 0, 2], ["Total", 0, 4]] * 2 + [["BP", 0, 6]]
    assert rows_of("firm,spills,sales\n" + joined(rows, ",")) == rows


@pytest.mark.parametrize("label", ["合计", "全国", "Total"])
def test_a_first_row_is_left_out_only_if_it_holds_the_sums(label):
    rows = [["北京", 10, 100], ["上海", 20, 200], ["广东", 30, 300]]
    assert rows_of(f"地区,人口,产值\n{label},60,600\n" + joined(rows, ",")) == rows
    assert len(rows_of(f"地区,人口,产值\n{label},25,250\n" + joined(rows, ","))) == 4


@pytest.mark.parametrize(
    ("written", "wanted"),
    [
        (["1949-12", "1950-01"], ["1949-12-01", "1950-01-01"]),
        (["2009-10", "2010-11"], None),  # school years
        (["2023-12", "2023-13"], None),  # codes
        (["2024/3/5 星期二", "2024/3/6 周三 9:30"], ["2024-03-05", "2024-03-06 09:30:00"]),
        (["2024年3月5日14:30", "2024年3月10日星期日"], ["2024-03-05 14:30:00", "2024-03-10"]),
    ],
)
def test_months_and_dates_with_a_chinese_weekday_are_dates(written, wanted):
    data = read_pasted("when,n\n" + joined([[text, 1] for text in written], ",")).data
    assert data.attributes[0].is_nominal == (wanted is None)
    assert cells_of(data)["when"] == (wanted or written)
