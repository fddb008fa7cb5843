"""Model files."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from algorithms.core.files import PathLike
from algorithms.core.messages import Message, PukekoError
from algorithms.runs.predictor import Predictor
from algorithms.schemes.command_line import format_scheme
from algorithms.schemes.scheme import Unread
from algorithms.storage.archive import entries_of, read_archive
from algorithms.storage.containers import write_zip
from algorithms.storage.payloads import RecordWithPayload
from algorithms.storage.records import SCHEME

SUFFIX = ".pukeko-model"
MODEL = RecordWithPayload("model", Predictor, "model", scheme=("scheme", SCHEME))


def save_model(predictor: Predictor, path: PathLike) -> None:
    """Write a model file. If that fails, an earlier file of the name stays whole.

    Args:
        predictor: The model with its filters, as from `Predictor.fit`.
        path: It usually ends in `.pukeko-model`.
    """
    write_zip(entries_of(MODEL, predictor), path)


def load_model(path: PathLike) -> Predictor:
    """Open a model file of any version. No code in it is run.

    Args:
        path: As written by `save_model`, `pukeko run -d` or Save model.
    """
    predictor: Predictor = read_archive(path, MODEL, Message("model"), _try_out)
    if isinstance(predictor.model, Unread):
        cause = predictor.model.cause
        raise PukekoError(Message("Cannot open {path}. {cause}", path=str(path), cause=cause))
    return predictor


def _try_out(predictor: Predictor) -> None:
    """Parts that do not fit each other show now, and not half-way through the user's rows."""
    if isinstance(predictor.model, Unread):
        return
    header = predictor.raw_header
    highest = (1.0 if each.is_numeric else len(each.labels) - 1 for each in header.attributes)
    columns = tuple(np.array([0, top, np.nan] if top >= 0 else [np.nan] * 3) for top in highest)
    rows = replace(header, columns=columns, weights=np.ones(3))
    for count in (2, 3):  # some models refuse a missing value
        with suppress(PukekoError), np.errstate(all="ignore"):
            if len(predictor.predict(rows.take(slice(count)), filtered=False)) != count:
                raise ValueError("the model does not answer each row")
    predictor.stage_of(rows)
    format_scheme(predictor.scheme)
    predictor.model.text()
