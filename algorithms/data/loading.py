"""Opening a data file. Its content decides the format, whatever its name."""

import errno
import gzip
import io
import os
import re
import zlib
from dataclasses import replace
from pathlib import Path

import resources
from algorithms.core.files import PathLike, cannot_open, permitted_path
from algorithms.core.messages import Message, PukekoError
from algorithms.data import limits, notes
from algorithms.data.arff.reader import looks_like_arff, read_arff
from algorithms.data.dataset import Dataset
from algorithms.data.decoding import USUAL_ENCODINGS, UTF_8, decode, encoding_note, plain_lines
from algorithms.data.formats.keel import looks_like_keel, read_keel
from algorithms.data.identifiers import reading_with_roles
from algorithms.data.reading import AUTOMATIC, ReadChoices, Reading, Remarks

SAMPLE_FOLDER = resources.FOLDER / "datasets"
OPEN_SUFFIXES = (
    *(".arff", ".gz", ".csv", ".tsv", ".txt", ".data", ".dat", ".basket"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".sqlite", ".sqlite3", ".db"),
    *(
        ".json",
        ".jsonl",
        ".ndjson",
        ".libsvm",
        ".svm",
        ".svmlight",
        ".tab",
        ".dta",
        ".sav",
        ".zsav",
    ),
)

_GZIP = b"\x1f\x8b"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DATABASE = b"SQLite format 3\0"
# Before version 13, Stata's files start with a release number, a byte order and a 1.
_STATA_OR_SPSS = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\x00|\$FL[23]@\(#\)")
_OTHER_FORMAT = re.compile(
    r"\s*+(?:<(?:!doctype|\?xml|html|table|meta)\b|%PDF-|\{\\rtf)",
    re.IGNORECASE,
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")


def load(path: PathLike, choices: ReadChoices = AUTOMATIC) -> Dataset:
    """A file's table. Every guess is told to the user, and what is ambiguous is refused.

    Args:
        path: A data file of any format. A bare name that no file has is a sample.
        choices: How to read it, where that should not be worked out.
    """
    reading = read_surely(path, choices)
    notes.tell(Path(path).name, reading.notes)
    return reading.data


def load_pasted(text: str, name: str) -> Dataset:
    """`load`, for a table that is typed or pasted."""
    reading = read_pasted(text)
    if reading.questions:
        raise PukekoError(reading.questions[0])
    notes.tell(name, reading.notes)
    return replace(reading.data, relation=name)


def read_surely(path: PathLike, choices: ReadChoices = AUTOMATIC) -> Reading:
    """`read`, for a caller who cannot put a question to the user."""
    reading = read(path, choices)
    if reading.questions:
        cause = Message(
            "{question} Open it in the window, or see pukeko convert -h.",
            question=reading.questions[0],
        )
        raise _cannot_open(path, cause)
    return reading


def read(path: PathLike, choices: ReadChoices = AUTOMATIC) -> Reading:
    """A file's table at the best guess, with the notes and questions that `load` would give.

    Args:
        path: As for `load`.
        choices: How to read it, where that should not be worked out.
    """
    try:
        if "\0" in str(path):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT))
        return reading_with_roles(_read_file(permitted_path(located(path)), choices), choices)
    except OSError as error:
        raise cannot_open(path, error) from error
    except PukekoError as error:
        raise _cannot_open(path, error.message) from error


def read_pasted(text: str, choices: ReadChoices = AUTOMATIC) -> Reading:
    """`read`, for text from the clipboard."""
    limits.check_bytes(len(text), limits.MAX_BYTES)
    reading = _read_text(plain_lines(text), Path("pasted"), choices, Remarks())
    return reading_with_roles(reading, choices)


def located(path: PathLike) -> Path:
    """The file itself or, for a bare name that no file has, the sample of that name."""
    file = Path(path)
    if str(path) != file.name or file.exists():
        return file
    name = file.name.lower().removesuffix(".arff")
    return next((each for each in SAMPLE_FOLDER.glob("*.arff") if each.stem.lower() == name), file)


def _cannot_open(path: PathLike, cause: Message) -> PukekoError:
    return PukekoError(Message("Cannot open {path}. {cause}", path=str(path), cause=cause))


def _read_file(file: Path, choices: ReadChoices) -> Reading:
    remarks = Remarks()
    limits.check_bytes(file.stat().st_size, limits.MAX_BYTES)
    content = _unpacked(file)
    if content.startswith((_DATABASE, *_WORKBOOKS)):
        return _read_sheets(content, file, choices)
    if _STATA_OR_SPSS.match(content):
        from algorithms.data.formats.stata_spss import read_statistical

        data, settled = read_statistical(content, choices, remarks)
        return remarks.reading(replace(data, relation=_stem(file)), settled)
    text, encoding = decode(content, choices.encoding)
    del content
    if choices.encoding is None and encoding not in UTF_8:
        say = remarks.note if encoding in USUAL_ENCODINGS else remarks.doubt
        say(encoding_note(encoding))
    return _read_text(text, file, replace(choices, encoding=encoding), remarks)


def _unpacked(file: Path) -> bytes:
    # A pipe or a device has no size to check beforehand.
    with file.open("rb") as stream:
        content = stream.read() if file.is_file() else _bounded(stream)
    if not content.startswith(_GZIP):
        return content
    # The last four bytes give the unpacked size, though a damaged file may understate it.
    limits.check_bytes(int.from_bytes(content[-4:], "little"), limits.MAX_BYTES)
    try:
        return _bounded(gzip.GzipFile(fileobj=io.BytesIO(content)))
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise PukekoError(Message("The packed file is damaged or incomplete.")) from error


def _bounded(stream: io.BufferedIOBase) -> bytes:
    content = io.BytesIO()
    while piece := stream.read(1 << 22):
        limits.check_bytes(content.tell() + content.write(piece), limits.MAX_BYTES)
    return content.getvalue()


def _read_sheets(content: bytes, file: Path, choices: ReadChoices) -> Reading:
    from algorithms.data.formats.orange import read_orange
    from algorithms.data.tables.reader import read_table
    from algorithms.data.tables.sheets import read_database, read_sheet

    remarks, choices = Remarks(), replace(choices, encoding=None, separator=None, quoting=None)
    if content.startswith(_DATABASE):
        source, sheet, sheets = read_database(file, choices.sheet, remarks)
        data, settled = read_table(source, replace(choices, skip=0, header=True), remarks)
        relation, settled = sheet, replace(settled, skip=None, header=None)
    else:
        source, sheet, sheets = read_sheet(content, choices.sheet, remarks)
        orange = read_orange(source, choices, remarks)
        data, settled = orange or read_table(source, choices, remarks)
        relation = _stem(file)
    return remarks.reading(replace(data, relation=relation), replace(settled, sheet=sheet), sheets)


def _read_text(text: str, file: Path, choices: ReadChoices, remarks: Remarks) -> Reading:
    if not text or text.isspace():
        raise PukekoError(Message("It is empty."))
    if looks_like_arff(text):
        if choices.types:
            raise PukekoError(Message("An ARFF file declares its own types."))
        remarks.declared = True
        data = read_keel(text, remarks) if looks_like_keel(text) else read_arff(text, remarks.note)
        return remarks.reading(data, ReadChoices(encoding=choices.encoding))
    if (
        _OTHER_FORMAT.match(text)
        or len(_CONTROL.findall(text, 0, 2000)) > 2 + len(text[:2000]) / 20
    ):
        raise PukekoError(
            Message("It is not a table in a format that Pukeko reads. Save it as xlsx or CSV.")
        )
    from algorithms.data.formats.text import read_text

    data, settled = read_text(text, replace(choices, sheet=None), remarks)
    return remarks.reading(replace(data, relation=_stem(file)), settled)


def _stem(file: Path) -> str:
    name = Path(file.name.removesuffix(".gz")).stem
    return name.encode(errors="replace").decode()
