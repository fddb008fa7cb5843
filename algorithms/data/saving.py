"""Saving a Dataset. The name decides the format, and a failure leaves the old file whole."""

import gzip
import logging
from collections.abc import Iterator
from pathlib import Path

from algorithms.core.files import PathLike, replacing
from algorithms.core.messages import Message, PukekoError
from algorithms.data.arff.writer import arff_bytes
from algorithms.data.dataset import Dataset
from algorithms.data.roles import changed_on_reading

SAVE_SUFFIXES = (".arff", ".csv", ".xlsx", ".tsv", ".arff.gz")

_SEPARATORS = {".csv": ",", ".tsv": "\t"}


def save(data: Dataset, path: PathLike) -> tuple[Message, ...]:
    """Return, and log, what the format could not hold."""
    from algorithms.data.tables.writers import csv_bytes, write_workbook

    suffix = saved_suffix(path)
    if not data.attributes:
        raise PukekoError(Message("A table with no attributes cannot be saved."))
    with replacing(path) as file:
        if suffix == ".xlsx":
            write_workbook(data, file)
        elif suffix in _SEPARATORS:
            file.writelines(csv_bytes(data, _SEPARATORS[suffix]))
        elif suffix == ".arff":
            file.writelines(arff_bytes(data))
        else:
            with gzip.GzipFile("", "wb", compresslevel=1, fileobj=file, mtime=0) as packed:
                packed.writelines(arff_bytes(data))
    losses = () if ".arff" in suffix else tuple(_losses(data, Path(path).name))
    for loss in losses:
        logging.getLogger("pukeko").warning("%s", loss)
    return losses


def _losses(data: Dataset, name: str) -> Iterator[Message]:
    if data.is_weighted:
        yield Message("Only ARFF keeps the weights of rows, so {name} lacks them.", name=name)
    if changed := changed_on_reading(data):
        yield Message(
            "Only ARFF keeps which attributes are identifiers, so {name} will open with another "
            "role for: {names}.",
            name=name,
            names=", ".join(changed),
        )


def saved_suffix(path: PathLike) -> str:
    for suffix in SAVE_SUFFIXES:
        if Path(path).name.lower().endswith(suffix):
            return suffix
    raise PukekoError(
        Message(
            "Cannot save {path}: end its name with one of {suffixes}.",
            path=str(path),
            suffixes=", ".join(SAVE_SUFFIXES),
        )
    )
