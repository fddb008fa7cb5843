"""Invented answers to one questionnaire, as each survey site would export them."""

import csv
import random
from pathlib import Path

# Invented too, in 问卷星's layout.
TAKEAWAY = Path(__file__).with_name("questionnaire.xlsx")

ROWS = 160
YEARS = ["大一", "大二", "大三", "大四"], ["Freshman", "Sophomore", "Junior", "Senior"]
SCALES = (
    ["很不满意", "不满意", "一般", "满意", "很满意"],
    [
        "Very dissatisfied",
        "Somewhat dissatisfied",
        "Neutral",
        "Somewhat satisfied",
        "Very satisfied",
    ],
)
USES = (
    ["自习", "借书", "查资料", "小组讨论"],
    ["Studying", "Loans", "Print, copy or scan", "Group work"],
)
COMMENTS = (
    ["无", "座位太少", "希望延长开放时间", "插座不够", ""],
    ["More seats", "None", "Too cold", "Longer hours", ""],
)


def people():
    """The year, uses and satisfaction by their places in the lists; the satisfied come back."""
    chance = random.Random(4)
    for row in range(ROWS):
        satisfaction = chance.randrange(5)
        uses = [use for use in range(4) if chance.random() < 0.75 - 0.15 * use] or [0]
        returns = (satisfaction >= 2) != (chance.random() < 0.08)
        yield (
            chance.randrange(4),
            uses,
            satisfaction,
            int(returns),
            chance.randrange(5),
            random.Random(row),
        )


def _moment(row):
    return f"2026/10/{1 + row % 27} {8 + row % 11}:{row % 50 + 10}:{row % 43 + 10}"


def wenjuanxing_text(joint="┋"):
    yield [
        "序号",
        "提交答卷时间",
        "所用时间",
        "来源",
        "来自IP",
        "1、您的年级：",
        "2、您去图书馆做什么？",
        "3、您对环境的评价",
        "4、您是否愿意再来？",
        "5、您的建议",
    ]
    for row, (year, uses, level, returns, comment, chance) in enumerate(people(), 1):
        site = (
            row,
            _moment(row),
            f"{chance.randint(60, 200)}秒",
            "微信",
            f"192.0.2.{row}(湖北-武汉)",
        )
        chosen = joint.join(USES[0][use] for use in uses)
        yield (
            *site,
            YEARS[0][year],
            chosen,
            SCALES[0][level],
            "否是"[returns],
            COMMENTS[0][comment] or "(空)",
        )


def wenjuanxing_numbers():
    options = [f"2、您去图书馆做什么？({USES[0][0]})", *(f"2、({use})" for use in USES[0][1:])]
    yield (
        "序号",
        "提交答卷时间",
        "所用时间",
        "1、您的年级：",
        *options,
        "3、您对环境的评价",
        "4、您是否愿意再来？",
        "5、您对研讨室的评价",
        "总分",
    )
    for row, (year, uses, level, returns, comment, chance) in enumerate(people(), 1):
        site = row, _moment(row), f"{chance.randint(60, 200)}秒"
        ticks = (int(use in uses) for use in range(4))
        yield (
            *site,
            year + 1,
            *ticks,
            level + 1,
            2 - returns,
            comment + 1 if 3 in uses else -3,
            level + comment,
        )


def tencent():
    options = [f"2.您去图书馆做什么？:{use}" for use in USES[0]]
    yield (
        "编号",
        "开始答题时间",
        "结束答题时间",
        "答题时长",
        "1.您的年级",
        *options,
        "3.您对环境的评价",
        "4.您是否愿意再来？",
        "5.您的建议",
        "地理位置省",
        "IP",
    )
    for row, (year, uses, level, returns, comment, chance) in enumerate(people(), 1):
        site = row, _moment(row), _moment(row + 1), chance.randint(60, 200)
        ticks = (f"{'ABCD'[use]}.{USES[0][use]}" * (use in uses) for use in range(4))
        first, scale = f"{'ABCD'[year]}.{YEARS[0][year]}", f"{'ABCDE'[level]}.{SCALES[0][level]}"
        yield (
            *site,
            first,
            *ticks,
            scale,
            ("B.否", "A.是")[returns],
            COMMENTS[0][comment],
            "湖北省",
            f"192.0.2.{row}",
        )


_QUESTIONS = (
    "What year are you in?",
    "What do you use the library for?",
    "How do you rate the rooms?",
    "Would you come again?",
    "Any other comments?",
)


def _english(joint, end=""):
    for year, uses, level, returns, comment, _chance in people():
        chosen = joint.join(USES[1][use] for use in uses) + end
        yield YEARS[1][year], chosen, SCALES[1][level], ("No", "Yes")[returns], COMMENTS[1][comment]


def google(joint=", "):
    yield "Timestamp", *_QUESTIONS
    for row, answers in enumerate(_english(joint)):
        yield _moment(row), *answers


def microsoft():
    yield "ID", "Start time", "Completion time", "Email", "Name", *_QUESTIONS
    for row, answers in enumerate(_english(";", end=";"), 1):
        yield row, _moment(row), _moment(row + 1), "anonymous", "", *answers


EXPORTS = {
    "wenjuanxing": wenjuanxing_text,
    "wenjuanxing-numbers": wenjuanxing_numbers,
    "tencent": tencent,
    "google": google,
    "google-csv": lambda: google(";"),
    "microsoft": microsoft,
    **{
        f"joined-{place}": lambda joint=joint: wenjuanxing_text(joint)
        for place, joint in enumerate("|，、；\n")
    },
}


def export(name, folder):
    with (path := folder / f"{name}.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(EXPORTS[name]())
    return path


def long_questions(folder):
    """Questions that differ only in their middles, and answers that are whole sentences."""
    chance, path = random.Random(3), folder / "long questions.csv"
    stem = "请根据最近一个学期的实际情况，评价您对学校图书馆{}的满意程度是否达到了入学时的期望？"
    english = "Thinking back over the last term, how satisfied were you with the {} of the library?"
    aims = [f"在图书馆{aim}，为本学期的专业课程做准备" for aim in USES[0]]
    verdicts = [
        f"综合考虑之后，我{word}向新入学的同学推荐学校图书馆" for word in ("不愿意", "愿意")
    ]
    rows = [
        [
            "1、您到学校图书馆通常是出于以下哪些目的？（可多选，最多选四项）",
            *(stem.format(part) for part in ("自习座位", "自习环境", "电子资源")),
            *(english.format(part) for part in ("seats", "staff")),
            "7、综合考虑以上各个方面，您是否愿意向新入学的同学推荐学校图书馆？",
        ]
    ]
    for _year, uses, satisfaction, returns, *_rest in people():
        marks = (min(max(satisfaction + chance.choice((-1, 0, 0, 0, 1)), 0), 4) for _ in range(5))
        scales = (SCALES[place > 2][mark] for place, mark in enumerate(marks))
        rows.append(["┋".join(aims[use] for use in uses), *scales, verdicts[returns]])
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path
