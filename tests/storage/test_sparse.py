"""Sparse tables in saved files."""

import numpy as np
import pytest

from algorithms.core.messages import PukekoError
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.data.matching import same_table
from algorithms.data.sparse import SparseColumns
from algorithms.runs.predictor import Predictor
from algorithms.schemes.command_line import parse_scheme
from algorithms.storage.models import load_model, save_model
from algorithms.storage.records import TABLE
from tests.storage.files import entries_in, saved_and_opened

MARKER = 123456.789


def table(*, rows=(0, 2, 1, 3, 0), labels=(1,)):
    attributes = Attribute("x"), Attribute("secret"), Attribute.nominal("c", "ab")
    return Dataset(attributes, SparseColumns(4, [0, 2, 4, 5], rows, [1, 2, MARKER, 4, *labels]))


def test_a_table_opens_as_it_was_held(tmp_path):
    data = table().with_column(3, Attribute("y"), [1, 2, 3, np.nan])
    opened = saved_and_opened(data, TABLE, tmp_path / "saved")
    assert opened.is_held_sparse and same_table(opened, data)


@pytest.mark.parametrize("fault", [{"rows": (0, 2, 1, 4, 0)}, {"labels": (2,)}, {"labels": (0.5,)}])
def test_a_cell_outside_the_table_or_its_labels_is_refused(tmp_path, fault):
    with pytest.raises(PukekoError, match="damaged"):
        saved_and_opened(table(**fault), TABLE, tmp_path / "saved")


def test_a_model_with_rows_holds_no_cell_of_a_removed_column(tmp_path):
    data, scheme = table().with_class("c"), parse_scheme("IBk -distance CosineDistance")
    for filters, holds in (([], True), ([parse_scheme("Remove -R 2")], False)):
        predictor = Predictor.fit(scheme, data, filters)
        save_model(predictor, path := tmp_path / "saved.pukeko-model")
        assert any(np.float64(MARKER).tobytes() in x for x in entries_in(path).values()) == holds
        assert list(load_model(path).predict(data)) == list(predictor.predict(data))
