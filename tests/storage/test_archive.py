"""Saved models open as they were saved; any other file gets a clear message."""

import json
import random
from contextlib import suppress

import pytest

from algorithms import Predictor, PukekoError, load_model, load_sample, parse_scheme, save_model
from tests.storage.files import entries_in, replace_text, rewrite


def saved(tmp_path, line="J48", filters=("Discretize",)):
    data, path = load_sample("iris"), tmp_path / "iris.pukeko-model"
    save_model(Predictor.fit(parse_scheme(line), data, [*map(parse_scheme, filters)]), path)
    return path


def test_a_model_filters_raw_rows_exactly_once(tmp_path):
    iris, model = load_sample("iris"), load_model(saved(tmp_path))
    binned = parse_scheme("Discretize").apply(iris.with_default_class())
    expected = list(parse_scheme("J48").fit(binned).predict(binned))
    assert list(model.predict(iris)) == list(model.predict(binned)) == expected


def test_a_file_cannot_name_code_to_run(tmp_path):
    path = saved(tmp_path)
    replace_text(path, "j48/1", "os.system/1")
    with pytest.raises(PukekoError, match="does not have"):
        load_model(path)


def test_a_file_that_would_unpack_without_end_is_refused(tmp_path):
    rewrite(path := tmp_path / "bomb", {"document.json": bytes(200_000_000)})
    with pytest.raises(PukekoError, match="unpack"):
        load_model(path)


def changed(value, chance, names):
    """The document with one value somewhere inside replaced."""
    if isinstance(value, dict | list) and value and chance.random() < 0.93:
        key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
        copy = value.copy()
        copy[key] = changed(value[key], chance, names)
        return copy
    references = {"array": chance.choice(names)}, {"object": chance.randrange(12)}, *names[:2]
    return chance.choice([None, -1, 0, 7, 10**9, 0.5, "", "x", [], [[]], *references])


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    "line", ["J48", "NaiveBayes", "IBk", "OneR", "Logistic", "RandomForest -I 2", "SimpleKMeans"]
)
def test_a_tampered_model_predicts_or_is_refused(tmp_path, line):
    path, chance = saved(tmp_path, line, ("Normalize",)), random.Random(1)
    entries, rows = entries_in(path), load_sample("iris").take([0, 60, 120])
    texts = sorted(name for name in entries if name.endswith(".json"))
    payload = json.loads(entries["document.json"])["model"]["payload"]
    for _trial in range(60):
        name = chance.choice([payload, chance.choice(texts)])
        tampered = changed(json.loads(entries[name]), chance, sorted(entries))
        rewrite(path, {**entries, name: json.dumps(tampered)})
        with suppress(PukekoError):
            model = load_model(path)
            assert len(model.predict(rows)) == 3 and isinstance(model.model.text(), str)
