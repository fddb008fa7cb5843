"""Large tables cross to a worker and back without being copied again."""

import gc

import numpy as np

from algorithms import applied, parse_scheme
from tests.tables import random_table
from workbench.jobs.store import ScratchStore


def test_a_table_is_written_once_shared_by_its_steps_and_deleted_when_unused(tmp_path):
    window, worker = ScratchStore(tmp_path), ScratchStore(tmp_path)
    original = random_table(rows=400_000)
    data = window.unpack(worker.pack(original, "1-answer")[0])[0]
    assert all(map(np.array_equal, data.columns, original.columns))

    question, sent = window.pack(data, "2-question")
    received, known = worker.unpack(question)
    answer = worker.pack(applied(parse_scheme("Remove -R 1"), received), "2-answer", known)[0]
    step = window.unpack(answer, sent)[0]
    assert len(question.pickled) + len(answer.pickled) < 10_000
    assert step.before is data and step.after.columns[0] is data.columns[1]

    window.delete_unused(list)
    assert [path.name for path in tmp_path.iterdir()] == ["1-answer"]
    del data, sent, received, known, step
    gc.collect()
    window.delete_unused(list)
    assert not list(tmp_path.iterdir())
