"""A teacher's Word file: checking it, keeping its cover, and filling in the cover's blanks."""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from typing import Any

import docx
from docx.opc.constants import CONTENT_TYPE
from docx.oxml.ns import qn
from docx.text.paragraph import Paragraph

from algorithms.core.files import PathLike, read_at_most
from algorithms.core.messages import Message, PukekoError
from workbench.drawing.documents.blocks import Document, Field
from workbench.drawing.documents.word_styles import element, style_ids

MAX_MEGABYTES = 20
_MAX_UNPACKED = 5 * MAX_MEGABYTES << 20
_OLD_FORMAT = b"\xd0\xcf\x11\xe0"  # .doc and .wps, and any file with a password
_TYPES = "[Content_Types].xml"
_TEMPLATE_TYPE = CONTENT_TYPE.WML_DOCUMENT_MAIN.replace("document.main", "template.main")
# Links to parts that hold programs, and fields that start a program or fetch a file.
_ACTIVE_PARTS = ("oleObject", "package", "control", "vbaProject", "aFChunk")
_ACTIVE_FIELD = re.compile(
    r"\b(DDE(AUTO)?|INCLUDE(TEXT)?|LINK|IMPORT|DATABASE|MACROBUTTON)\b", re.I
)

# What covers call each field. A longer name comes before one that it contains.
_NAMES = {
    "title": ("实验名称", "实验题目", "报告题目", "实验项目", "题目", "Title"),
    "name": ("学生姓名", "姓名", "Student name", "Name"),
    "number": ("学生学号", "学号", "Student number", "Student ID", "Number"),
    "class": ("专业班级", "班级", "Class"),
    "date": ("实验日期", "完成日期", "提交日期", "日期", "Date"),
}
_BLANK = r"[_＿\s]"
_BLANK_DATE = rf"{_BLANK}*(?:20{_BLANK}*)?年{_BLANK}*月{_BLANK}*日"
_SIGNATURE = re.compile(r"签\s*[名字章]|批[阅改]|评阅|sign(ed|ature)", re.I)


def read_template(path: PathLike) -> bytes:
    """The content of a file that is known to serve."""
    content = read_at_most(path, (MAX_MEGABYTES << 20) + 1)
    open_template(content)
    return content


def open_template(content: bytes) -> Any:
    """The template's cover, with its styles, margins, headers and footers."""
    if content.startswith(_OLD_FORMAT):
        raise PukekoError(
            Message(
                "The template is an old .doc file or has a password. "
                "Open it in Word, and save it as .docx without a password."
            )
        )
    try:
        word = docx.Document(_as_document(content))
        _keep_cover(word.element.body)
        _round_page_sizes(word.element.body)
        _check_passive(word)
        style_ids(word)
        word.save(io.BytesIO())
    except PukekoError:
        raise
    except Exception as error:  # zipfile, zlib, lxml and python-docx each have their own
        message = Message("The template is damaged, or is not a Word file (.docx).")
        raise PukekoError(message) from error
    return word


def fill_cover(word: Any, document: Document) -> tuple[bool, set[Field]]:
    """Whether there is a cover, and which fields found a place on it."""
    body = word.element.body
    paragraphs = [Paragraph(each, word) for each in body.iter(qn("w:p"))]
    placed = set()
    for field in (Field("", document.title, "title"), *document.fields):
        names = _NAMES.get(field.key, (field.label,))
        for paragraph in paragraphs:
            # A second date, or one beside a signature, is the teacher's to write.
            is_others = field.key == "date" and (field in placed or _is_signed(paragraph))
            if _fill(paragraph, names, field, braces_only=is_others):
                placed.add(field)
    return bool(paragraphs), placed


def _is_signed(paragraph: Paragraph) -> bool:
    texts = paragraph._p.xpath("(.|ancestor::w:tr[1])//w:t/text()")
    return bool(_SIGNATURE.search("".join(texts)))


def _round_page_sizes(body: Any) -> None:
    """Some programs write fractions of a twip, which Word reads and python-docx does not."""
    for sizes in body.iter(qn("w:pgSz"), qn("w:pgMar")):
        for name, value in sizes.items():
            if re.fullmatch(r"-?\d+\.\d*", value):
                sizes.set(name, str(round(float(value))))


def _as_document(content: bytes) -> io.BytesIO:
    """A .dotx differs from a .docx in one word, which python-docx insists on."""
    too_large = Message("The template is larger than {size} MB.", size=MAX_MEGABYTES)
    if len(content) > MAX_MEGABYTES << 20:
        raise PukekoError(too_large)
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(copy, "w") as target:
        if sum(entry.file_size for entry in source.infolist()) > _MAX_UNPACKED:
            raise PukekoError(too_large)
        if b"macroEnabled" in (types := source.read(_TYPES)):
            raise _active_error()
        types = types.replace(_TEMPLATE_TYPE.encode(), CONTENT_TYPE.WML_DOCUMENT_MAIN.encode())
        for name in dict.fromkeys(source.namelist()):
            target.writestr(name, types if name == _TYPES else source.read(name))
    return copy


def _keep_cover(body: Any) -> None:
    """The cover ends at the first page break or section break. An empty one is none."""
    end = body.get_or_add_sectPr()
    parts = [part for part in body if part is not end]
    kept = len(parts)
    for place, part in enumerate(parts):
        # Word's own Insert > Cover Page puts the cover, with its break, in a content control.
        inside = list(part.iter(qn("w:p"))) if part.tag == qn("w:sdt") else []
        last = inside[-1] if inside else part
        if last.tag != qn("w:p"):
            continue
        if place and last.xpath("w:pPr/w:pageBreakBefore[not(@w:val='0' or @w:val='false')]"):
            kept = place
            break
        if breaks := last.xpath("w:r/w:br[@w:type='page']"):
            for later in [*breaks[0].itersiblings(), *breaks[0].getparent().itersiblings()]:
                later.getparent().remove(later)
            breaks[0].getparent().remove(breaks[0])
        if breaks or last.xpath("w:pPr/w:sectPr"):
            kept = place + 1
            break
    shown = (qn("w:drawing"), qn("w:pict"), qn("w:tbl"))
    if not any(
        each.tag in shown or (each.tag == qn("w:t") and (each.text or "").strip())
        for part in parts[:kept]
        for each in part.iter()
    ):
        kept = 0
    for part in parts[kept:]:
        body.remove(part)


def _check_passive(word: Any) -> None:
    """Refuse whatever Word would run or fetch on opening the report."""
    # Word notes in most files which template they were made from. It is not needed.
    for attached in word.settings.element.findall(qn("w:attachedTemplate")):
        word.settings.element.remove(attached)
    for part in list(word.part.package.iter_parts()):
        is_xml = part.content_type.endswith("xml")
        text = part.blob.decode(errors="replace") if is_xml else ""
        for key, link in list(part.rels.items()):
            kind = link.reltype.rpartition("/")[2]
            if kind in _ACTIVE_PARTS or (link.is_external and kind != "hyperlink"):
                if f'"{key}"' in text:
                    raise _active_error()
                del part.rels[key]
        if any(map(_ACTIVE_FIELD.match, _instructions(text))):
            raise _active_error()


def _instructions(xml: str) -> Iterator[str]:
    """Of the fields. Word may cut one into several runs."""
    yield from map(str.strip, re.findall(r':instr="([^"]*)"', xml))
    for field in re.split(r'fldCharType="begin"', xml):
        yield "".join(re.findall(r":instrText\b[^>]*>([^<]*)", field)).strip()


def _active_error() -> PukekoError:
    return PukekoError(
        Message(
            "The template has macros, embedded objects or links to other files. "
            "Remove them in Word, or use another template."
        )
    )


def _fill(paragraph: Paragraph, names: Sequence[str], field: Field, *, braces_only: bool) -> bool:
    """Write in place of `{name}`, in the blank of "Name: ____", or in the cell after "Name"."""
    text = "".join(run.text for run in paragraph.runs)
    # Chinese covers space out a short label: 姓　　名.
    label = "|".join(r"\s*".join(map(re.escape, name.replace(" ", ""))) for name in names)
    key = re.escape(field.key or field.label)
    if found := re.search(rf"\{{\{{?\s*(?:{key}|{label})\s*\}}\}}?", text, re.I):
        _replace(paragraph, *found.span(), field.value)
        return True
    if braces_only:
        return False
    if re.fullmatch(rf"\s*(?:{label})\s*[:：]?\s*", text, re.I) and (cell := _next_cell(paragraph)):
        _replace(cell, 0, len(cell.text), field.value or cell.text)
        return True
    # The label stands alone, so "Course name:" and "教师姓名：" are not the student's.
    start = r"(?:^\s*|(?<=[_＿\t\u3000])|(?<=\s\s))"
    blank = rf"(?:\s*[:：]({_BLANK_DATE}|{_BLANK}{{2,}}|{_BLANK}*$)|\s*([_＿]{{2,}}))"
    if found := re.search(rf"{start}(?:{label}){blank}", text, re.I):
        begin, end = found.span(found.lastindex or 0)
        if field.value:
            gap = "  " if end < len(text) else " "
            _replace(paragraph, begin, end, f" {field.value}{gap}")
        return True
    return False


def _next_cell(paragraph: Paragraph) -> Paragraph | None:
    """The first paragraph of the next cell of a table, if that cell is blank."""
    holder: Any = paragraph._p.getparent()
    if (
        holder.tag == qn("w:tc")
        and (cell := next(holder.itersiblings(qn("w:tc")), None)) is not None
    ):
        paragraphs = [Paragraph(each, paragraph._parent) for each in cell.iter(qn("w:p"))]
        if paragraphs and re.fullmatch(
            f"(?:{_BLANK_DATE})?{_BLANK}*", "".join(each.text for each in paragraphs)
        ):
            return paragraphs[0]
    return None


def _replace(paragraph: Paragraph, start: int, end: int, text: str) -> None:
    """The new text takes the look of the last run that it replaces, such as its underline."""
    if not paragraph.runs:
        paragraph._p.append(element("<w:r/>"))
    position, touched = 0, []
    for run in paragraph.runs:
        before, position = position, position + len(run.text)
        if before < end and position > start:
            touched.append((run, run.text[: max(start - before, 0)], run.text[end - before :]))
    last = paragraph.runs[-1]
    touched = touched or [(last, last.text, "")]
    chosen = next((run for run, _head, _tail in touched if run.underline), touched[-1][0])
    for run, head, tail in touched:
        run.text = head + text * (run is chosen) + tail
