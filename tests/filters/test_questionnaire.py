import math
import os
import random

import numpy as np
import pandas as pd
import pytest

from algorithms import (
    J48,
    Apriori,
    Attribute,
    Dataset,
    MultiFilter,
    NaiveBayes,
    Predictor,
    PukekoError,
    ReadAmounts,
    RecodeLabels,
    SplitAnswers,
    applied,
    check_data,
    cross_table,
    from_frame,
    load,
    load_model,
    prepare,
    request_for,
    save,
    save_model,
)
from algorithms.data.attribute import Kind
from algorithms.data.matching import conform
from algorithms.filters.history import replay
from algorithms.filters.questionnaire.amounts import typed_amount
from algorithms.filters.questionnaire.multiple_choice import separator_of
from algorithms.filters.questionnaire.scales import natural_order
from algorithms.schemes.command_line import parse_scheme
from tests.filters.making import cells, table
from tests.questionnaires import EXPORTS, SCALES, TAKEAWAY, USES, export, people


def cleaned(path):
    data = prepare(load(path), ["CleanUp"]).data
    return prepare(data, [each.fix.command for each in check_data(data)]).data


@pytest.mark.parametrize("site", EXPORTS)
def test_every_export_gives_back_what_people_answered(site, tmp_path):
    data, answers = cleaned(export(site, tmp_path)), list(people())
    year, *options, scale = data.inputs[:6]

    assert data.columns[year].tolist() == [person[0] for person in answers]
    assert data.columns[scale].tolist() == [person[2] for person in answers]
    for use, texts in enumerate(zip(*USES, strict=True)):
        [column] = [i for i in options if any(text in data.names[i] for text in texts)]
        assert data.columns[column].tolist() == [use in person[1] for person in answers]
    assert len({*zip(data.target, (person[3] for person in answers), strict=True)}) == 2
    assert J48().fit(data).text().splitlines()[3].startswith(data.names[scale])
    assert not check_data(data)


def test_the_takeaway_questionnaire_is_cleaned_without_losing_a_row():
    raw = load(TAKEAWAY)
    assert not {"(空)", "(跳过)"} & {label for each in raw.attributes for label in each.labels}
    data = cleaned(TAKEAWAY)

    assert len(data) == 300 and data.class_attribute.labels == ("不愿意", "不确定", "愿意")
    assert data.attributes[2].labels == ("大一", "大二", "大三", "大四", "研究生")
    typed = dict(zip(cells(raw, raw.names[8]), data.columns[3].tolist(), strict=True))
    assert [typed[text] for text in ("2200左右", "1500-2000", "两千")] == [2200, 1750, 2000]
    assert math.isnan(typed["99999"])
    assert data.names[9].endswith("：其他") and data.attributes[-1].is_free_text


def test_rules_are_of_what_was_chosen_even_after_saving_as_arff(tmp_path):
    save(cleaned(export("wenjuanxing", tmp_path)), tmp_path / "clean.arff")
    text = Apriori(min_metric=0.6, rule_count=200).fit(load(tmp_path / "clean.arff")).text()
    assert "自习=是" in text and "再来？=否" in text
    assert not any(f"{use}=否" in text for use in USES[0])


@pytest.mark.parametrize("seed", range(8))
def test_splitting_agrees_with_pandas(seed):
    chance = random.Random(seed)
    joint, options = "┋|;,、+/\n"[seed], [f"option {letter}" for letter in "abcde"]
    answers = [joint.join(chance.sample(options, chance.randint(1, 4))) for _ in range(60)]
    frame = pd.DataFrame({"q": pd.Categorical([*answers, None])})
    data = SplitAnswers().apply(from_frame(frame))
    for option, chosen in pd.Series(answers).str.get_dummies(joint).items():
        np.testing.assert_array_equal(
            data.columns[data.index_of(f"q: {option}")], [*chosen, np.nan]
        )


@pytest.mark.parametrize(
    "labels",
    [
        ["Yes, often", "Yes, rarely", "No, never", "No"],
        ["Wuhan, Hubei", "Yichang, Hubei", "Changsha, Hunan", "Yueyang, Hunan"],
        ["1,000-2,000", "2,000-3,000", "under 1,000", "over 3,000"],
        ["高中/中专", "本科", "硕士/博士"],
    ],
)
def test_a_mark_inside_single_answers_is_no_separator(labels):
    data = table(q=labels)
    assert separator_of(data.attributes[0]) is None
    with pytest.raises(PukekoError, match="Give the separator"):
        SplitAnswers().apply(data)


@pytest.mark.parametrize(
    "scale",
    [
        *map(",".join, SCALES),
        "非常不同意,不同意,一般,同意,非常同意",
        "完全不符合,不太符合,不确定,比较符合,完全符合",
        "不了解,一般,了解,非常了解",
        "不满意,一般,满意,不了解",
        "没有影响,影响较小,一般,影响较大,影响很大",
        "几乎不,每月一次,每周一次,每周2-3次,每天",
        "从不,偶尔,有时,经常,总是",
        "初中及以下,高中/中专,大专,本科,硕士及以上",
        "1000元以下,1000-2000元,2001-5000元,5000-1万元,1万元以上",
        "18岁以下,18~25,26~30,31~40,60以上",
        "30分钟以内,30分钟-1小时,1-2小时,2小时以上",
        "500以下,500-1千,1千-2千",
        "十八岁以下,十八到二十五岁,二十六到三十岁,三十岁以上",
        "0次,1-2次,3-5次,6次及以上",
        "不及格,及格,中等,良好,优秀",
        "F,D,C,B,A",
        "low,medium,high",
        "低,中,高",
        "Strongly disagree,Disagree,Neither agree nor disagree,Agree,Strongly agree",
        "Never,Rarely,Sometimes,Often,Always,Prefer not to say",
        "Under 18,18-24,25-34,35-44,45+",
    ],
)
def test_scales_take_their_natural_order(scale):
    steps = scale.split(",")
    assert natural_order(random.Random(1).sample(steps, len(steps))) == steps


@pytest.mark.parametrize("labels", ["sunny,overcast,rainy", "美团,淘宝,京东", "满意,便宜,不好吃"])
def test_other_labels_have_no_natural_order(labels):
    assert natural_order(labels.split(",")) is None


@pytest.mark.parametrize(
    ("text", "amount"),
    {
        "约1500": 1500,
        "about 20": 20,
        "２０００左右": 2000,
        "1500~2000元": 1750,
        "10 to 20": 15,
        "两千五": 2500,
        "两千零五": 2005,
        "一万二": 12000,
        "十五": 15,
        "20岁左右": 20,
        "1.5k": 1500,
        "2000多": 2000,
        "7个小时": 7,
        "两三千": math.nan,
        "1-2万": math.nan,
        "1-2千": math.nan,
        "3到5百": math.nan,
        "不知道": math.nan,
    }.items(),
)
def test_typed_amounts(text, amount):
    np.testing.assert_equal(typed_amount(text), amount)


def test_labels_are_renamed_merged_and_ordered_in_one_step():
    data = table(q=["a,b", "c;d", "e", "f"])
    scheme = RecodeLabels.of(0, {"f": "f", "a,b": "50%", "c;d": "50%", "e": "?"})
    after = scheme.apply(data)
    assert after.attributes[0].labels == ("f", "50%")
    np.testing.assert_array_equal(after.columns[0], [1, 1, np.nan, 0])


def test_a_saved_model_reads_raw_answers_even_those_of_deleted_rows(tmp_path):
    raw = load(TAKEAWAY)
    data, history = prepare(raw, ["RemoveRange -R 1-200", "CleanUp", "SplitAnswers"])
    request = request_for(NaiveBayes(), data, history=history)
    model = request.train()
    save_model(Predictor.of(request, model), tmp_path / "q.pukeko-model")
    saved = load_model(tmp_path / "q.pukeko-model")
    expected = model.distributions(conform(replay(history, raw), model.header))
    np.testing.assert_allclose(saved.model.distributions(saved.ready(raw)), expected)


def test_new_rows_may_combine_the_options_in_a_new_way():
    fitted = SplitAnswers().fit(table(q=["a┋b", "a┋c", "b", "c┋a"]))
    after = fitted.apply(table(q=["c┋b"]))
    assert dict(zip(after.names, after.stacked(range(3)).flat, strict=True)) == {
        "q: a": 0,
        "q: b": 1,
        "q: c": 1,
    }


_READERS = ["ReadAmounts -R 2", "MakeYesNo -R 3", "SplitAnswers -R 1"]


@pytest.mark.parametrize(
    "steps",
    [
        _READERS,
        ["RemoveRange -R 1", "MergeFillIns -R 1", *_READERS],
        ["ReplaceMissingValues -R 1,2", "RenameAttribute -R 1 -find .* -replace new", *_READERS],
        ["MultiFilter" + "".join(f' -F "{line}"' for line in _READERS[:2]), _READERS[2]],
    ],
)
def test_new_answers_are_read_whatever_steps_come_first(steps, tmp_path):
    old = table(
        q=["a┋b", "a┋c", "b", "c┋a", "a┋b"],
        spent=["约10", "20", "30", "40", "20"],
        other=["Other: x", None, None, "Other: x", None],
        y=list("pqpqp"),
    )
    save_model(Predictor.fit(NaiveBayes(), old, steps), tmp_path / "q.pukeko-model")
    saved = load_model(tmp_path / "q.pukeko-model")
    chain = MultiFilter(filters=tuple(parse_scheme(line) for line in steps)).fit(old)
    for spent in (["25左右", "20"], [25.0, 20.0]):
        new = table(q=["c┋b", "b"], spent=spent, other=["Other: y", None], y=["p", "q"])
        assert not saved.mismatches(new)
        for after in (saved.ready(new), chain.apply(new), chain.second_batch(new)):
            read = {x[-1]: y.tolist() for x, y in zip(after.names, after.columns, strict=True)}
            assert [read[end] for end in "abctr"] == [[0, 0], [1, 1], [1, 0], [25, 20], [1, 0]]


def test_the_clean_up_mends_typed_numbers_and_spares_real_answers():
    answers = {
        "1、您的身高": ["160", "165", "170", "175", "180"] * 7 + ["170左右"],
        "2、您有几个兄弟姐妹": ["0", "1", "2"] * 11 + ["0", "1", "3个或更多"],
        "3、您对收费的看法": ["该收", "不该收", "看用途", None] * 9,
        "4、您所在的城市": [f"{word}州" for word in "广苏杭郑福兰温常徐扬泉柳赣惠台湖潮漳"] * 2,
        "5、请为食堂打分": [1, 3, 4, 5, 6, 7, 8, 9, 10] * 4,
        "6、是否愿意再来": ["是", "否"] * 18,
    }
    before = table(**answers)
    after = prepare(before, ["CleanUp"]).data
    assert after.columns[0].tolist() == [160, 165, 170, 175, 180] * 7 + [170]
    assert after.attributes[1:] == before.attributes[1:]


def test_an_amount_in_another_unit_is_not_taken_at_its_face():
    weights = table(weight=["110斤", "100斤左右", "50", "55左右", "60kg", "62公斤"])
    fitted = ReadAmounts().fit(weights)
    np.testing.assert_equal(fitted.apply(weights).columns[0], [np.nan, np.nan, 50, 55, 60, 62])
    np.testing.assert_equal(fitted.apply(table(weight=["90斤", "48kg"])).columns[0], [np.nan, 48])


def asked(heading, answers):
    """A questionnaire with this as its first question."""
    others = {
        "2、年级？": ["大一", "大二", "大三"],
        "3、性别？": "男女男女女",
        "4、是否推荐？": "是否",
    }
    rows = len(answers)
    return pd.DataFrame(
        {heading: answers} | {q: (list(x) * rows)[:rows] for q, x in others.items()}
    )


@pytest.mark.parametrize(
    ("heading", "bare", "typed"),
    [
        ("1、每次多少分钟？", [0, 2, 30, 45, 60], {"1小时": None, "40分": 40, "30左右": 30}),
        ("1、体重（kg）", [45, 50, 60, 70, 95], {"100斤": None, "62公斤": 62, "50左右": 50}),
        ("1、体重", [45, 50, 60, 70, 80], {"120斤": None, "50左右": 50}),
        ("1、体重", [45, 50, 60, 70, 80], {"85kg": 85, "50左右": 50}),
        ("1、睡几个小时？", [5, 6, 7, 8, 9], {"7个": 7, "8h": 8, "7小时": 7, "7左右": 7}),
        ("1、生活费", [1000, 2000], {"两千": 2000, "1500左右": 1500, "1500-2000": 1750}),
    ],
)
def test_the_heading_or_the_bare_numbers_tell_the_unit(heading, bare, typed):
    answers = asked(heading, [*map(str, bare * 10), *typed])
    after = prepare(answers, ["CleanUp"]).data.columns[0]
    np.testing.assert_equal(after, np.array([*bare * 10, *typed.values()], dtype=float))


def test_a_file_names_the_cell_that_is_in_another_unit(tmp_path):
    path = tmp_path / "q.csv"
    asked("1、体重（kg）", [*range(45, 80), "62公斤", "60kg"]).to_csv(path, index=False)
    assert load(path).columns[0][-2:].tolist() == [62, 60]
    asked("1、体重（kg）", [*range(45, 80), "100斤"]).to_csv(path, index=False)
    with pytest.raises(PukekoError, match="100斤"):
        load(path)


@pytest.mark.parametrize(
    ("heading", "answers", "is_identifier"),
    [
        ("1、请留下您的手机号，以便抽奖：", [13800001234, 13912340000, *[None] * 38], True),
        ("1、您的姓名（选填）", ["张伟", "李娜", "王芳", *["无"] * 37], True),
        ("1、Your e-mail", ["a@example.org", *[None] * 39], True),
        ("1、是否愿意留下手机号？", ["是", *["否"] * 39], False),
        ("1、您的邮箱里有多少封信？", list(range(100, 500, 10)), False),
    ],
)
def test_who_answered_is_no_input_however_few_said(heading, answers, is_identifier):
    assert from_frame(asked(heading, answers)).attributes[0].identifier == is_identifier


def test_addresses_go_with_the_sites_other_records_though_they_all_differ():
    frame = asked("来自IP", [f"10.0.0.{n}(江苏-南京)" for n in range(40)])
    assert "来自IP" not in prepare(frame, ["CleanUp"]).data.names


@pytest.mark.parametrize(
    ("heading", "options"),
    [
        ("1、您常吃哪种营养补充剂？", ["维生素", "蛋白粉", "钙片", "无"]),
        ("1、您是否会采纳建议？", ["会", "不会", "会", None]),
        ("1、您最赞同哪条建议？", ["延长时间", "增加器材", "降低收费", None]),
    ],
)
def test_a_question_about_suggestions_may_have_options(heading, options):
    assert "MakeFreeText -R 1" not in [
        x.fix.command for x in check_data(asked(heading, options * 10))
    ]


@pytest.mark.parametrize("options", [["美团", "饿了么", "京东", "抖音"], list("1234")])
def test_typed_lists_may_mix_their_separators(options, tmp_path):
    chance = random.Random(1)
    chosen = [chance.sample(options, chance.randint(1, 2)) for _ in range(60)]
    marks = "," if options[0] == "1" else "，,、"
    answers = [chance.choice(marks).join(each) for each in chosen]
    asked("1、用过哪些？(多选)", answers).to_csv(tmp_path / "q.csv", index=False)
    after = SplitAnswers(attributes="1").apply(load(tmp_path / "q.csv"))
    assert len(after.names) == 7
    for option in options:
        column = after.index_of(f"1、用过哪些：{option}")
        assert after.columns[column].tolist() == [option in each for each in chosen]


@pytest.mark.parametrize(
    ("heading", "answers"), [("q", ("a┋b┋c", "c┋a┋b")), ("请排序", ("a┋b", "c┋a", "b┋c"))]
)
def test_a_ranking_is_not_split(heading, answers):
    assert separator_of(Attribute(heading, Kind.NOMINAL, answers)) is None


def test_a_question_for_one_class_alone_gives_the_class_away():
    frame = asked("1、愿意付哪种费？", ["月卡", None, "年卡", None] * 10)
    assert [each.fix.command for each in check_data(frame)] == ["Remove -R 1"]


def test_a_cross_tables_caption_says_when_its_test_is_unreliable():
    for repeats, is_said in ((2, True), (20, False)):
        crossed = cross_table(table(a=list("ppqq") * repeats, b=list("xyxy") * repeats), 0, 1)
        assert ("unreliable" in str(crossed.table().title)) == is_said


def test_rates_and_intervals_are_not_ordered_as_one_scale():
    assert natural_order(["每周一次", "每天一次", "3天一次"]) is None


def test_a_listed_option_keeps_its_column_though_only_one_chose_it():
    after = SplitAnswers().apply(table(q=["a┋b", "a", "b"] * 10 + ["a┋c", "d"]))
    assert after.names == ("q: a", "q: b", "q: c", "q: d")


def test_a_cell_that_is_only_a_separator_chooses_nothing():
    answers = ["tea/milk", "milk/tea", "milk/juice", "juice", "/", ""]
    assert separator_of(Attribute("drinks", Kind.NOMINAL, tuple(answers))) == "/"


@pytest.mark.parametrize("seed", range(int(os.environ.get("PUKEKO_SEEDS", "25"))))
def test_odd_answers_are_checked_and_each_fix_keeps_some_rows(seed):
    chance = random.Random(seed)
    pieces = [*"/|,，、;┋+-.%()（）〖〗 \n无是否AB万", "", "1", "2.5", "以上", "(空)", "【多选题】"]
    rows, attributes, columns = chance.choice([3, 40]), [], []
    for place in range(4):
        few = chance.sample(pieces, chance.choice([3, 8]))
        texts = ("".join(chance.choices(few, k=chance.randrange(4))) for _ in range(rows))
        labels, codes = np.unique(list(texts), return_inverse=True)
        name = f"{place + 1}、问题{chance.choice(pieces[-3:])}"
        kind = chance.choice([Kind.NOMINAL, Kind.NOMINAL, Kind.STRING])
        attributes.append(Attribute(name, kind, tuple(labels.tolist())))
        columns.append(codes.astype(float))
    data = Dataset(tuple(attributes), tuple(columns)).with_default_class()
    for finding in check_data(data):
        if finding.fix.command:
            assert 0 < len(applied(parse_scheme(finding.fix.command), data).after) <= rows
