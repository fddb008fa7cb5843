"""What every scheme in the catalogue promises."""

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

from algorithms.core.kernels import forced
from algorithms.core.messages import PukekoError
from algorithms.core.stored import Choice
from algorithms.data.attribute import Attribute, Kind
from algorithms.filters.base import Applied
from algorithms.schemes import catalogue
from algorithms.schemes.command_line import format_scheme, parse_scheme
from algorithms.schemes.options import settings_of
from algorithms.storage.results import RESULT, STEP
from algorithms.views.printing import working_text
from tests.contracts.running import RUNNABLE, every_name, outcome, scheme_named, suitable_table
from tests.storage.files import saved_and_opened

AWKWARD_TEXT = """<b>$1 'a' "b" \\ 中; x"""


def other_values(setting):
    if setting.repeated:
        return [(*setting.default, *setting.default)]
    if setting.kind is bool:
        return [not setting.default]
    if issubclass(setting.kind, Choice):
        return list(setting.kind)
    return {int: [3, 7], float: [1 / 3, 2.5], str: ["2", AWKWARD_TEXT]}.get(setting.kind, [])


@pytest.mark.parametrize("name", every_name())
def test_options_are_explained_and_survive_the_command_line(name):
    scheme = parse_scheme(name)
    variants = [scheme]
    for setting in settings_of(type(scheme)):
        assert setting.option.help and setting.option.flag.startswith("-")
        for value in other_values(setting):
            with suppress(PukekoError):
                variants.append(replace(scheme, **{setting.field: value}))
    assert scheme.summary
    for variant in variants:
        assert parse_scheme(format_scheme(variant)) == variant
        assert parse_scheme(format_scheme(variant, brief=True)) == variant


def awkward_tables(data):
    def with_inputs(change, kinds=tuple(Kind)):
        pairs = zip(data.attributes[:-1], data.columns, strict=False)
        inputs = (change(column) if each.kind in kinds else column for each, column in pairs)
        return replace(data, columns=(*inputs, data.columns[-1]))

    numbers, last = (Kind.NUMERIC,), len(data.columns) - 1
    rows = np.arange(len(data))
    yield "empty", data.header
    yield "one row", data.take([0])
    yield "two rows", data.take([0, 1])
    yield "constant", data.take([0] * 6)
    yield "constant inputs", with_inputs(np.zeros_like)
    yield "no known input", with_inputs(lambda column: column * np.nan)
    yield "no known class", data.with_column(last, data.class_attribute, data.target * np.nan)
    yield (
        "gaps",
        replace(
            data,
            columns=tuple(np.where((rows + i) % 5, c, np.nan) for i, c in enumerate(data.columns)),
        ),
    )
    yield "only the class", data.select([last])
    yield "no attributes", data.select([])
    yield "weights", data.with_weights(rows % 3 * 0.75)
    yield "no weight", data.with_weights(rows * 0)
    yield "huge", with_inputs(lambda column: column * 1e306, numbers)
    yield "tiny", with_inputs(lambda column: column * 1e-306, numbers)
    yield "infinite", with_inputs(lambda column: np.where(rows % 7, column, np.inf), numbers)
    yield "no labels", data.with_column(0, Attribute.nominal("none", ()), rows * np.nan)
    yield "dates", data.with_column(0, Attribute("day", Kind.DATE), rows * 864e5)
    yield "text", data.with_column(0, Attribute("note", Kind.STRING, ("a b", "c")), rows % 2)


# Limits that `Accepts` has no word for: what the refusal says, and on which tables it may come.
_NO_FIRST_NUMBER = {"only the class", "no attributes", "no labels", "text", "dates"}
OTHER_LIMITS = {
    "infinite|huge|too large|too far apart": {"huge", "infinite"},
    "weight of 0": {"no weight"},
    "No attribute varies": {"constant", "constant inputs", "no known input", "no weight"},
    "folds need at least as many rows": {"one row", "two rows", "constant", "gaps"},
    "name no items": {"empty", "no attributes", "no known input", "only the class"},
    "SMOTE needs from 2": {"two rows"},
    "date outside the years": {"huge", "infinite"},
    "ClusterMembership needs at least one row with": {"no known class"},
    "KernelFilter cannot take attributes of type String": {"text"},
    "Two attributes would be named": {"no labels", "text"},
    "logarithm": {"constant inputs", "dates"},
    # An option names a column that these tables lack, or have replaced.
    "is not a position|has no attribute|leave no attributes|in the taxonomy": _NO_FIRST_NUMBER,
    "is (not )?numeric|filter cannot use|needs an attribute of type": _NO_FIRST_NUMBER,
}


def is_declared_unfit(scheme, data):
    """By `accepts` alone, and not by the scheme's own checks, which are under test."""
    try:
        scheme.accepts.check("", data)
        if scheme.family in ("clusterer", "associator"):  # Run alone, they take the class too.
            scheme.accepts.check("", data.with_class(None))
    except PukekoError:
        return True
    return False


def may_refuse(scheme, kind, data, said):
    """A scheme that wraps another passes on its refusal, which begins with that one's name."""
    speakers = [each for each in catalogue.entries() if said.startswith(f"{each.class_name} ")]
    kinds = [type(scheme), *(each.load() for each in speakers)]
    return any(is_declared_unfit(each, data) for each in kinds) or any(
        kind in tables and re.search(words, said) for words, tables in OTHER_LIMITS.items()
    )


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", every_name(RUNNABLE))
def test_awkward_data_gives_a_result_or_a_declared_refusal(name):
    scheme = scheme_named(name)
    for kind, data in awkward_tables(suitable_table(scheme)):
        try:
            with forced("plain"):
                said = "".join(working_text(outcome(scheme, data)[2]))
        except PukekoError as error:
            said = str(error)
            assert may_refuse(scheme, kind, data, said), f"on the table: {kind}"
        except Exception as error:
            error.add_note(f"on the table: {kind}")
            raise
        assert said and not re.search(r"\{[a-z_]+\}", said.replace("{x", "").replace("{n", "")), (
            kind
        )


def summary(kept):
    if isinstance(kept, Applied):
        return kept.after.attributes, [column.tobytes() for column in kept.after.columns]
    return re.sub(r"Time taken.*|.*seconds.*", "", kept.text)


@pytest.mark.parametrize("name", every_name(RUNNABLE))
def test_a_result_can_be_saved_and_opened_with_its_views(name, tmp_path):
    scheme = scheme_named(name)
    kept = outcome(scheme, suitable_table(scheme))[0]
    again = saved_and_opened(kept, STEP if isinstance(kept, Applied) else RESULT, tmp_path / "kept")
    assert summary(again) == summary(kept)
    if isinstance(kept, Applied):
        remade = replace(again, after=again.fitted.transform_training(again.before))
        assert summary(remade) == summary(kept)
    else:
        assert again.model.text() == kept.model.text()
        assert again.request.scheme == scheme and len(again.views) == len(kept.views)


@pytest.mark.parametrize("name", every_name(RUNNABLE))
def test_plain_and_compiled_kernels_agree(name):
    scheme = scheme_named(name)
    data = suitable_table(scheme, missing=0.1 * scheme.accepts.missing)
    with forced("plain"):
        plain = outcome(scheme, data)[0]
    with forced("compiled"):
        assert summary(outcome(scheme, data)[0]) == summary(plain)
