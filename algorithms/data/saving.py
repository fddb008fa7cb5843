"""Saving a Dataset. The name decides the format, and a failure leaves the old file whole."""

import codecs
import gzip
import io
import logging
import math
import re
from collections.abc import Callable, Iterator
from datetime import timedelta
from pathlib import Path
from typing import IO, Any

from algorithms.core import progress
from algorithms.core.arrays import Floats
from algorithms.core.files import PathLike, replacing
from algorithms.core.messages import Message, PukekoError
from algorithms.data.arff.writer import arff_bytes
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.data.identifiers import changed_on_reading
from algorithms.data.row_writer import (
    ColumnTexts,
    LineStyle,
    check_dates,
    line_chunks,
    spelled_dates,
)
from algorithms.data.tables.cells import guarded
from algorithms.data.timestamps import EPOCH, LONGEST_TIME, iso_texts, iso_unit, time_text

SAVE_SUFFIXES = (".arff", ".csv", ".xlsx", ".tsv", ".arff.gz")

_SEPARATORS = {".csv": ",", ".tsv": "\t"}


def save(data: Dataset, path: PathLike) -> tuple[Message, ...]:
    """Write a table. Return, and log, what the format could not hold.

    Args:
        data: The table.
        path: Its ending decides the format, such as `.arff`, `.csv` or `.xlsx`.
    """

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


_SHEET_ROWS, _SHEET_COLUMNS, _CELL_LENGTH = 1_048_575, 16_384, 32_767
_MARCH_1900 = -2_203_891_200_000  # Spreadsheets count earlier days wrongly, or not at all.
_DATE_FORMATS = {"D": "yyyy-mm-dd", "s": "yyyy-mm-dd hh:mm:ss", "ms": "yyyy-mm-dd hh:mm:ss.000"}
_TIME_FORMATS = {"m": "[hh]:mm", "s": "[hh]:mm:ss", "ms": "[hh]:mm:ss.000"}
_BLOCK_CELLS = 200_000
# Any mark that some reader takes for a separator, a quote or a comment.
_NEEDS_QUOTES = re.compile(r"""[\x00-\x20\s,;|"'%#，；、]""")


def csv_bytes(data: Dataset, separator: str) -> Iterator[bytes]:
    spelled = {}
    for column, attribute in enumerate(data.attributes):
        if attribute.kind is Kind.DATE:
            values = data.columns[column]
            spell = _time_texts if _holds_times(attribute, values) else _date_texts
            spelled[column] = spelled_dates(attribute, values, spell)
        elif attribute.kind is not Kind.NUMERIC:
            spelled[column] = ColumnTexts(list(map(_csv_cell, attribute.labels)))
    names = separator.join(map(_csv_cell, data.names))
    # Without the mark, Excel reads Chinese in the system's code page. With it, Weka spoils the
    # first name, so ASCII goes without.
    plain = names.isascii() and all("".join(each.texts).isascii() for each in spelled.values())
    yield codecs.BOM_UTF8 * (not plain) + f"{names}\r\n".encode(errors="replace")
    yield from line_chunks(data, spelled, LineStyle(separator=separator, missing="", end="\r\n"))


def write_workbook(data: Dataset, file: IO[bytes]) -> None:
    import tempfile

    _check_fits_sheet(data)
    try:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            packed = _packed_workbook(data, constant_memory=True, tmpdir=folder)
    except OSError:  # The temporary folder saves memory, but may be full or gone.
        packed = _packed_workbook(data, in_memory=True)
    file.write(packed.getbuffer())


def _packed_workbook(data: Dataset, **options: object) -> io.BytesIO:
    """In memory, so that a full disk is met by our own write, as a plain OSError."""
    import xlsxwriter

    packed = io.BytesIO()
    book = xlsxwriter.Workbook(packed, {"use_zip64": True, **options})
    _fill_sheet(data, book)
    try:
        book.close()
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None
    return packed


class _AllDigits(float):
    """XlsxWriter formats a number to 16 digits, and some need 17."""

    def __format__(self, specification: str) -> str:
        return repr(self).removesuffix(".0").upper()


def _csv_cell(text: str) -> str:
    text = guarded(text)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) or not text else text


def _date_texts(values: Floats) -> list[str]:
    return [text.replace("T", " ") for text in iso_texts(values, iso_unit(values))]


def _holds_times(attribute: Attribute, values: Floats) -> bool:
    """A time that arithmetic took before midnight is saved as a date, which loses nothing."""
    return attribute.is_time and not ((values < 0) | (values >= LONGEST_TIME)).any()


def _time_texts(values: Floats) -> list[str]:
    unit = _time_unit(values)
    return [time_text(value, unit) for value in values.tolist()]


def _time_unit(values: Floats) -> str:
    return "ms" if (values % 1000 > 0).any() else "s" if (values % 60_000 > 0).any() else "m"


def _check_fits_sheet(data: Dataset) -> None:
    if len(data) > _SHEET_ROWS or len(data.columns) > _SHEET_COLUMNS:
        raise PukekoError(
            Message("A sheet holds 1,048,575 rows of 16,384 columns. Save this as CSV or ARFF.")
        )
    for attribute in data.attributes:
        if max(map(len, (attribute.name, *attribute.labels))) > _CELL_LENGTH:
            raise PukekoError(
                Message(
                    "{name} has a text too long for a spreadsheet. Save this as CSV or ARFF.",
                    name=attribute.name[:100],
                )
            )


def _fill_sheet(data: Dataset, book: Any) -> None:
    sheet, bold = book.add_worksheet("data"), book.add_format({"bold": True})
    sheet.freeze_panes(1, 0)
    writers = []
    for column, (attribute, values) in enumerate(zip(data.attributes, data.columns, strict=True)):
        write_text_cell(sheet, 0, column, attribute.name, bold)
        writers.append(_cell_writer(book, sheet, column, attribute, values))
    height = max(1, _BLOCK_CELLS // len(writers))
    for start in range(0, len(data), height):
        progress.report(Message("Writing rows"), start / len(data))
        block = data.take(slice(start, start + height)).stacked(range(len(writers))).T
        for row, cells in enumerate(block.tolist(), start + 1):
            for write, value in zip(writers, cells, strict=True):
                if value == value:
                    write(row, value)
            # An empty row would be dropped when the sheet is read.
            if all(map(math.isnan, cells)):
                sheet.write_string(row, 0, "?")


def _cell_writer(
    book: Any, sheet: Any, column: int, attribute: Attribute, values: Floats
) -> Callable[[int, float], None]:
    def write_text(row: int, value: float) -> None:
        write_text_cell(sheet, row, column, attribute.text(value))

    def write_number(row: int, value: float) -> None:
        if math.isinf(value):
            write_text(row, value)
        else:
            sheet.write_number(row, column, _AllDigits(value))

    def write_date(row: int, value: float) -> None:
        if value < _MARCH_1900:
            write_text(row, value)
        else:
            sheet.write_datetime(row, column, EPOCH + timedelta(milliseconds=value), style)

    def write_time(row: int, value: float) -> None:
        sheet.write_datetime(row, column, timedelta(milliseconds=value), style)

    if attribute.kind is not Kind.DATE:
        return write_number if attribute.kind is Kind.NUMERIC else write_text
    check_dates(attribute, values)
    write, pattern = write_date, _DATE_FORMATS[iso_unit(values)]
    if _holds_times(attribute, values):
        write, pattern = write_time, _TIME_FORMATS[_time_unit(values)]
    style = book.add_format({"num_format": pattern})
    sheet.set_column(column, column, len(pattern) + 2)
    return write


def write_text_cell(sheet: Any, row: int, column: int, text: str, style: Any = None) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would copy this into the file as its own markup.
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:])
    else:
        sheet.write_string(row, column, text, style)
