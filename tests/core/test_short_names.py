import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.core.short_names import conditions, short_name, short_names

WORDS = st.text("ab 是否=,1、", max_size=60)


def test_a_name_on_its_own_loses_its_middle():
    assert [short_name(name, 5) for name in ("rainy", "overcast")] == ["rainy", "ov…st"]


@pytest.mark.parametrize(
    ("stem", "parts", "room"),
    [
        ("请评价您对学校图书馆{}的满意程度是否达到期望", ("自习座位", "电子资源", "开放时间"), 12),
        ("How satisfied were you with the {} of the library?", ("seats", "staff", "hours"), 16),
    ],
)
def test_names_with_one_stem_keep_their_own_words(stem, parts, room):
    short = short_names(map(stem.format, parts), room)
    assert all(part in name and len(name) <= room for part, name in zip(parts, short, strict=True))


def test_a_question_keeps_its_number_and_an_item_its_answer():
    question = "12、综合考虑以上各个方面，您对学校图书馆是否满意？"
    short = short_names([f"{question}={answer}" for answer in ("很不满意", "不满意")], 12)
    assert [(name[:3], name.split("=")[1]) for name in short] == [
        ("12、", "很不满意"),
        ("12、", "不满意"),
    ]


@given(st.lists(WORDS, max_size=6), st.integers(8, 40))
def test_every_name_fits_and_one_that_fits_already_is_untouched(names, room):
    for name, short in zip(names, short_names(names, room), strict=True):
        assert len(short) <= room and (short == name or len(name) > room)


@given(st.sets(st.tuples(*[st.sampled_from("甲乙丙")] * 3), min_size=2))
def test_names_that_differ_in_three_far_places_stay_different(choices):
    names = [("同" * 15).join(["", *choice, ""]) for choice in choices]
    assert len(set(short_names(names, 12))) == len(names)


@given(st.sets(WORDS, max_size=8))
def test_different_names_stay_different(names):
    assert len(set(short_names(names, 8))) == len(names)


@given(WORDS)
def test_the_conditions_of_a_text_join_up_to_it(text):
    assert ", ".join(conditions(text)) == text


def test_a_comma_in_a_question_does_not_end_an_item():
    assert conditions("Print, copy=yes, age=old") == ["Print, copy=yes", "age=old"]
    assert conditions("milk, bread") == ["milk, bread"]
