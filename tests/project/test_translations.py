"""A Chinese student meets no stray English. `python -m tests.tools.messages` updates the list."""

import re

from algorithms.core.languages import CHINESE, translations
from tests.tools.messages import source_messages, translated


def placeholders(text):
    return set(re.findall(r"\{\w+\}", text))


def test_every_message_is_translated_and_none_is_left_over():
    catalogue, wanted = translated(), source_messages()
    assert [text for text in wanted if not catalogue.get(text)] == []
    assert [text for text in catalogue if text not in wanted] == []


def test_translations_keep_every_figure_and_name():
    for english, chinese in translated().items():
        # "one row" and "{count} rows" may share a translation.
        assert placeholders(english) <= placeholders(chinese), english
        assert placeholders(chinese) - {"{count}"} <= placeholders(english), english


def test_the_compiled_catalogue_is_the_current_one():
    compiled = translations(CHINESE)
    assert all(compiled.gettext(english) == chinese for english, chinese in translated().items())


def test_the_textbooks_terms_are_used():
    text = " ".join(translated().values())
    terms = "信息增益 信息增益比 基尼指数 支持度 置信度 提升度 频繁项集 凝聚聚类 分类效用"
    assert [term for term in terms.split() if term not in text] == []
