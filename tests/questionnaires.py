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
