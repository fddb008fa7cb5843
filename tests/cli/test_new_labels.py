"""A label that the training data lacks is told wherever new rows meet a model."""

import pytest

from algorithms import SuppliedSet, load, load_model, parse_scheme, request_for
from algorithms.runs.reuse import ReuseRequest
from workbench.cli.main import main

NOTE = "In outlook, the training data lacks foggy"
ROWS = "outlook,temperature,humidity,windy,play\nfoggy,hot,high,TRUE,no\nsunny,hot,high,TRUE,no\n"


@pytest.mark.parametrize("name", ["NaiveBayes", "SimpleKMeans"])
def test_every_path_tells_of_a_new_label(name, tmp_path, capsys, caplog):
    (rows := tmp_path / "new.csv").write_text(ROWS)
    model = str(tmp_path / "m.pukeko-model")
    testing = ["-T", str(rows), "--labelled", str(tmp_path / "out.csv")]
    for source in (["-t", "weather.nominal.arff", "-d", model], ["-l", model]):
        assert main(["run", name, *source, *testing]) == 0
        assert capsys.readouterr().err.count(NOTE) == 1

    test, predictor = SuppliedSet(load(rows)), load_model(model)
    assert (
        NOTE in request_for(parse_scheme(name), load("weather.nominal.arff"), mode=test).run().text
    )
    assert NOTE in ReuseRequest.of(predictor, test).run().text
    for use in (predictor.predict, predictor.label):
        caplog.clear()
        use(test.data)
        assert NOTE in caplog.text


def test_labelling_with_a_saved_model_asks_for_the_rows(tmp_path, capsys):
    model = str(tmp_path / "m.pukeko-model")
    main(["run", "ZeroR", "-t", "weather.nominal.arff", "-d", model])
    assert main(["run", "ZeroR", "-l", model, "--labelled", str(tmp_path / "out.csv")]) == 1
    assert "Name the rows to label" in capsys.readouterr().err
