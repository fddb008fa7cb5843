import numpy as np
import pandas as pd
import pytest

from algorithms import check_data, from_frame, load_sample, prepare

ROWS = 200


def plain():
    random = np.random.default_rng(1)
    numbers = {name: random.normal(size=ROWS) for name in ("x", "y", "z", "w", "v")}
    return pd.DataFrame({**numbers, "class": random.choice(["a", "b"], ROWS)})


@pytest.mark.parametrize("sample", ["iris", "weather.nominal", "credit-g", "labor"])
def test_it_is_quiet_on_the_samples(sample):
    assert check_data(load_sample(sample)) == []


@pytest.mark.parametrize(
    ("change", "fix"),
    [
        (lambda f: f.assign(x=7), "Remove -R 1"),
        (lambda f: f.assign(y=np.nan), "Remove -R 2"),
        (lambda f: f.assign(z=f["class"].map({"a": "p", "b": "q"})), "Remove -R 3"),
        (lambda f: f.assign(z=f.z + 100 * (f["class"] == "a")), "Remove -R 3"),
        (lambda f: f.assign(**{"class": np.arange(ROWS) % 2}), "NumericToNominal -R 6"),
        (
            lambda f: f.assign(x=np.arange(ROWS) % 3).rename(columns={"x": "region"}),
            "NumericToNominal -R 1",
        ),
        (lambda f: pd.concat([f, f[:3]]), "RemoveDuplicates"),
        (lambda f: f.assign(x=["(跳过)", "p", "q", "p"] * 50), "MarkMissing -R 1 -L (跳过)"),
        (lambda f: f.assign(**{"class": ["c", "c", *f["class"][2:]]}), "RemoveWithValues -C 6"),
        (lambda f: f.assign(**{"class": ["c"] * 4 + ["a"] * 196}), "SupervisedResample"),
    ],
)
def test_each_fault_is_found_alone_and_its_fix_mends_it(change, fix):
    assert check_data(plain()) == []
    data = from_frame(change(plain()))
    [finding] = check_data(data)
    assert finding.fix.command.startswith(fix)
    left = check_data(prepare(data, [finding.fix.command]).data)
    assert [each for each in left if each.fix.command != "RemoveDuplicates"] == []


def test_the_clean_up_takes_no_row_or_varying_column_from_a_table_of_measurements():
    frame = pd.concat([plain(), plain()[:3]])
    data = from_frame(
        frame.assign(u=frame["class"] == "a", x=frame.x.where(np.arange(len(frame)) != 9, 99999))
    )
    after = prepare(data, ["CleanUp"]).data
    assert len(check_data(data)) == 2
    np.testing.assert_array_equal(after.matrix(), data.with_default_class().matrix())
