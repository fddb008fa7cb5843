"""What the heading of a questionnaire's column says about it."""

import re

from algorithms.data.attribute import plain_name
from algorithms.data.dataset import Dataset

# What 问卷星, 腾讯问卷, 金数据, Google Forms, Microsoft Forms and Qualtrics add to the answers.
_RECORDS = (
    r"提交答卷时间|所用时间|来源详情|来自ip|(开始|结束)答题时间|答题时长|时间戳记|timestamp"
    r"|completion time|last modified time|recordeddate|上次修改时间|填写时长"
)
# These are a site's only beside one of those above.
_COMMON_RECORDS = (
    r"来源|总分|ip(地址| ?address)?|ua|referrer|(提交|开始|完成|结束|修改)时间|填写设备"
    r"|操作系统|浏览器|地理位置.*|自定义字段|用户(类型|标识)|清洗.*|智能清洗.*|语言"
    r"|start time|(start|end)date|email( address)?|name|username|电子邮件|名称"
    r"|total points|score|status|progress|finished"
    r"|duration \(in seconds\)|location(latitude|longitude)|distributionchannel|userlanguage"
)
_DURATION = r"所用时间|答题时长|填写时长|duration \(in seconds\)"
_QUESTION = r"^q?\d+(、|[._]\s*\D)|\?"
# 您对…的看法 and "Which best describes you?" usually have options.
_COMMENT = (
    r"(其[他它]|什么|有何|宝贵)的?(意见|想法|看法)|建议|备注|留言|想说|补充(?!剂)|填空|请注明"
    r"|comment|suggestion|feedback|anything else|specify|explain|\bdescribe\b"
)
_OPEN = r"其[他它]|什么|有何|哪些|宝贵|备注|留言|填空|请注明|\bany|\bother\b|specify"
_QUANTITY = r"填写数字|多少|几[个次天年岁]|年龄|次数|人数|how (many|much|old)|\bage\b|number of"
_CODED = (
    r"性别|类型|类别|地区|民族|专业|婚姻|职业|\b(sex|gender|type|category|region|race|marital)\b"
)
# From the likeliest.
_OUTCOMES = (
    r"是否(还?会|愿意|打算|继续)|会不会|愿不愿意|意愿|推荐"
    r"|would you|will you|recommend|likely|intend",
    r"总体|整体|overall",
    r"满意|satisf",
)


def is_questionnaire(data: Dataset) -> bool:
    """Whether enough of the headings are questions, or a site's records."""
    names = list(map(plain_name, data.names))
    questions = sum(bool(re.search(_QUESTION, name)) for name in names)
    records = sum(bool(re.fullmatch(_RECORDS, name)) for name in names)
    return records > 1 or questions >= (1 if records else max(3, len(names) / 3))


def is_record(name: str) -> bool:
    """In a questionnaire: whether the site wrote the column, and not the respondent."""
    return bool(re.fullmatch(f"{_RECORDS}|{_COMMON_RECORDS}", plain_name(name)))


def is_duration(name: str) -> bool:
    return bool(re.fullmatch(_DURATION, plain_name(name)))


def asks_for_comment(name: str) -> bool:
    return bool(re.search(_COMMENT, plain_name(name)))


def is_open_question(name: str) -> bool:
    return bool(re.search(_OPEN, plain_name(name)))


def asks_for_quantity(name: str) -> bool:
    return bool(re.search(_QUANTITY, plain_name(name)))


def names_a_category(name: str) -> bool:
    return bool(re.search(_CODED, plain_name(name).replace("_", " ")))


def outcome_rank(name: str) -> int:
    """Higher for a question that the others may explain; 0 where nothing suggests it."""
    found = (place for place, words in enumerate(_OUTCOMES) if re.search(words, plain_name(name)))
    return len(_OUTCOMES) - next(found, len(_OUTCOMES))
