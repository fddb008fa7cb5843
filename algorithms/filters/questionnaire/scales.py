"""The natural order of answers: agreement, frequency, grades and bands, in Chinese and English."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product

from algorithms.core.messages import N_
from algorithms.data.dataset import Dataset
from algorithms.filters.attributes.labels import Relabelling
from algorithms.filters.base import Filter
from algorithms.filters.columns import ChangedColumns
from algorithms.filters.options import AttributeRange, chosen_columns
from algorithms.filters.questionnaire.amounts import DIGITS, typed_amount
from algorithms.schemes.accepts import NOMINAL

_MAX_STEPS = 30

# Answers that stand outside any scale, and so come last.
_OUTSIDE = (
    r"其[他它].*|不清楚|不知道|不了解|不适用|不便透露|不方便透露|保密|[没未](用过|使用过?)|other.*"
    r"|n/?a|not applicable|(i )?don.t know|prefer not to .*|no opinion"
)
# Each is one scale, from its low end. A comma parts the steps.
_SCALES = (
    "小学,初中,高中|中专|高中/中专|中专/高中,大专|专科|大学专科,本科|大学本科|大学,大一,大二,大三,"
    "大四,大五,硕士|硕士研究生|研究生,研一,研二,研三,博士|博士研究生|博士生,已毕业",
    "初一,初二,初三,高一,高二,高三",
    "从不|从来不|从未|从来没有|没有,几乎不|几乎没有|极少,很少|较少,偶尔,有时|有时候|一般,经常|常常|"
    "较多,频繁|很频繁,几乎每天,总是|每天|一直|每次",
    "很差,差|不及格|不合格,较差,及格|合格,中|中等|一般,良|良好,优|优秀",
    "周一|星期一,周二|星期二,周三|星期三,周四|星期四,周五|星期五,周六|星期六,周日|星期日|星期天",
    "春|春季|春天,夏|夏季|夏天,秋|秋季|秋天,冬|冬季|冬天",
    "儿童,少年,青年,中年,老年",
    "freshman|first year,sophomore|second year,junior|third year,senior|fourth year,"
    "graduate|postgraduate|graduate student|master's|masters,phd",
    "primary|primary school,middle school,secondary|high school,some college,associate degree,"
    "bachelor|bachelor's|bachelor's degree|undergraduate,master|master's|master's degree,"
    "phd|doctorate",
    "never,almost never,rarely|seldom,occasionally,sometimes,often|frequently,usually|very often,"
    "almost always,always",
    "never,rarely,yearly,monthly|once a month,a few times a month,weekly|once a week,"
    "a few times a week|several times a week,daily|every day|once a day,several times a day",
    "terrible|very poor,poor|bad,below average,fair|average|okay|ok,above average,good,very good,"
    "excellent",
    "beginner,intermediate,advanced,expert",
    "monday|mon,tuesday|tue,wednesday|wed,thursday|thu,friday|fri,saturday|sat,sunday|sun",
)
_OPEN_END = r"[及或]?以[上下]$| (or|and) (above|higher|below|lower)$"

_NEUTRAL = (
    r"一般般?|中立|中等?|适中|不确定|说不[清准好]|不一定|无所谓|还[行好]|普通|看情况|可能|也许"
    r"|既不.*也不.*|neutral|neither .*|not sure|unsure|undecided|maybe|average|medium|moderate"
    r"|might or might not"
)
# From the strongest. An answer with none of these words has the strength 2.
_STRENGTHS = (
    (4.0, r"非常|极其?|完全|十分|特别|一定|肯定|绝对|根本|一点[也都]|强烈"),
    (4.0, r"\b(strongly|extremely|completely|totally|definitely|at all)\b"),
    (1.0, r"(?<=不)(太|很|大|怎么)|\b(?<=not )(very|so)\b"),
    (3.0, r"很|\b(very|highly)\b"),
    (1.5, r"\b(moderately|fairly|quite|mostly)\b"),
    (1.0, r"比较|较|基本|有[点些]|稍微?|可能|\b(somewhat|probably)\b"),
    (0.5, r"\b(slightly|a little)\b"),
)
_NEGATION = r"不|没有?|\bnot\b|^(dis|un)(?=[a-z]{4})"
_NEGATIVE = r"差|坏|反对|低|少|小|弱|慢|否|困难|难|no|bad|poor|low|small|oppose|difficult|hard"

_DIGITS: dict[str, float] = {**DIGITS, "十": 10, "半": 0.5}
_TENS = "[一二两三四五六七八九]?[十百][一二三四五六七八九十]*"
_NONE = r"从不.*|从未.*|没有.*|无|不.{1,4}|几乎不.*|never|none"
_BELOW = r"以下|以内|不到|不足|少于|低于|小于|<|≤|under|less|fewer|below|up to"
_ABOVE = r"以上|超过|多于|高于|大于|>|≥|\+|over|more|above"
_MINUTES = {"分钟|min": 1, "小时|hour": 60, "天|日|day": 1440, "周|星期|week": 10_080}
_MINUTES |= {"月|month": 43_200, "年|year": 525_600}


def natural_order(labels: Sequence[str]) -> list[str] | None:
    """The labels from low to high, or None if they are not the steps of one scale."""
    if not 3 <= len(labels) <= _MAX_STEPS:
        return None
    texts = {label: unicodedata.normalize("NFKC", label[:80]).strip().lower() for label in labels}
    if all(re.match(r"[a-z][.、]", text) for text in texts.values()):
        return sorted(labels, key=texts.__getitem__)
    outside = [label for label in labels if re.fullmatch(_OUTSIDE, texts[label])]
    readings: list[Callable[[list[str]], Sequence[float | None]]]
    readings = [*(partial(_places_on, x) for x in _SCALES), _letter_grades, _degrees, _amounts]
    # 不了解 is a step of the scale that has 了解, and outside any other.
    for last, read in product([[], outside] if outside else [[]], readings):
        steps = [label for label in labels if label not in last]
        ranks = read([texts[label] for label in steps])
        if 1 < len(steps) == len(set(ranks) - {None}) and (last or not outside or read is _degrees):
            return [label for _rank, label in sorted(zip(ranks, steps, strict=True))] + last
    return None


def is_out_of_order(labels: Sequence[str]) -> bool:
    """A scale that runs from high to low is in order too."""
    order = natural_order(labels)
    return order is not None and list(labels) not in (order, order[::-1])


def _places_on(scale: str, texts: list[str]) -> list[float | None]:
    places = {word: i for i, step in enumerate(scale.split(",")) for word in step.split("|")}
    return [places.get(re.sub(_OPEN_END, "", text)) for text in texts]


def _letter_grades(texts: list[str]) -> list[float | None]:
    """A, B and C alone may be any three groups, so it takes a sign, or an F without an E."""
    joined = "".join(texts)
    is_graded = re.search("[+-]", joined) or ("f" in joined and "e" not in joined)
    if not (is_graded and all(re.fullmatch("[a-f][+-]?", text) for text in texts)):
        return [None]
    return [-ord(text[0]) + (text.count("+") - text.count("-")) / 3 for text in texts]


def _degrees(texts: list[str]) -> list[float | None]:
    """Very unlikely is -3 and somewhat likely is 1, provided that all speak of one quality."""
    degrees: list[float | None] = []
    qualities = set()
    for text in texts:
        if re.fullmatch(_NEUTRAL, text):
            degrees.append(0.0)
            continue
        strength, word = next((x for x in _STRENGTHS if re.search(x[1], text)), (2.0, "^"))
        quality, negations = re.subn(_NEGATION, "", re.sub(word, "", text).strip())
        is_negative = bool(
            re.fullmatch(f"{_NEGATIVE}|.+[小少低弱差慢]", quality := quality.strip())
        )
        degrees.append(-strength if bool(negations) != is_negative else strength)
        if quality and not is_negative:
            qualities.add(re.sub("(?<=.)[大多高强好快]$", "", quality))
    return degrees if len(qualities) <= 1 else [None]


def _amounts(texts: list[str]) -> list[float | None]:
    """A band counts as its lower end. The bands differ only in numbers, units and open ends."""
    amounts = list(map(_amount, texts))
    words = "|".join([_BELOW, _ABOVE, *_MINUTES, *_DIGITS, r"than|or|and|to|per|\ba\b|s\b|\bk\b"])
    rests = {
        re.sub(rf"{words}|[\W\d_万千及或到至每个含]", "", text)
        for text in texts
        if not re.fullmatch(_NONE, text)
    }
    # 每天一次 is a rate and 3天一次 an interval, and the two run in opposite ways.
    are_rates = {_is_rate(text) for text in texts if re.search("|".join(_MINUTES), text)}
    return amounts if len(rests - {""}) <= 2 and len(are_rates) < 2 else [None]


def _is_rate(text: str) -> bool:
    unit = re.search("|".join(_MINUTES), text)
    return bool(unit and re.search(r"(每个?|\b(per|a) |/)$", text[: unit.start()]))


def _amount(text: str) -> float | None:
    if re.fullmatch(_NONE, text) and not re.search(_BELOW, text):
        return -1.0
    text = re.sub(r"^每[天日周月年]$", r"\g<0>1", text)
    text = re.sub(r"(?<=\d),(?=\d{3})", "", text)
    text = re.sub(_TENS, lambda words: f"{typed_amount(words[0]):.0f}", text)
    if not (found := re.search(rf"((?:^-)?\d+(?:\.\d+)?)|[{''.join(_DIGITS)}]", text)):
        return None
    amount, rest = float(found[1] or _DIGITS[found[0]]), text[found.end() :]
    # In 1-2万 both ends are in ten thousands, but in 5000-1万 only the second is.
    power = re.match(r"(?:\s*[-~到至]\s*(\d+\.?\d*))?\s*(万|千|k\b)", rest)
    if power and amount <= float(power[1] or amount):
        amount *= 10_000 if power[2] == "万" else 1000
    if unit := re.search("|".join(_MINUTES), text):
        minutes = next(size for words, size in _MINUTES.items() if re.fullmatch(words, unit[0]))
        amount = amount / minutes if _is_rate(text) else amount * minutes
    side = -1 if re.search(_BELOW, text) else 1 if re.search(_ABOVE, text) else 0
    return amount + side * 1e-6 * (abs(amount) or 1)


@dataclass(frozen=True, kw_only=True)
class OrderScales(Filter):
    """Reorders labels by what they mean; no cell changes its meaning."""

    summary = N_("Put the answers of scales, grades and bands in their natural order.")
    help = N_(
        "It knows agreement, satisfaction, frequency, years of study and amounts, in Chinese and "
        "English. They go from low to high, and answers such as Other come last. Any other "
        "attribute stays as it is."
    )

    attributes: AttributeRange = "first-last"

    def train(self, data: Dataset) -> ChangedColumns:
        columns = chosen_columns(data, self.attributes, NOMINAL, class_too=True)
        changes = (
            Relabelling.of(data, column, str, lambda labels: natural_order(labels) or labels)
            for column in columns
            if natural_order(data.attributes[column].labels)
        )
        return ChangedColumns(data.header, tuple(changes))
