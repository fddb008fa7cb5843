"""The three writers give the same document, and a teacher's template shapes the Word file."""

import html
import io
import re
import zipfile

import docx
import pytest
from docx.enum.text import WD_BREAK
from docx.oxml.ns import qn
from docx.shared import Cm, Pt
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtGui import QFontDatabase

from algorithms.core.messages import PukekoError
from algorithms.data.samples import load_sample
from algorithms.views.histogram import histogram
from workbench.drawing.documents import layout
from workbench.drawing.documents.blocks import (
    Document,
    Field,
    Heading,
    Items,
    PageBreak,
    Paragraph,
    Tabular,
    prose,
)
from workbench.drawing.documents.html import document_html
from workbench.drawing.documents.pages import pages_of
from workbench.drawing.documents.pdf import document_pdf
from workbench.drawing.documents.word import document_word
from workbench.drawing.documents.word_styles import element, field_xml
from workbench.drawing.documents.word_template import read_template
from workbench.drawing.documents.writing import write_document
from workbench.drawing.fonts import CHINESE_FAMILIES
from workbench.drawing.report.views import view_blocks

FIELDS = [Field("Name", "张三", "name"), Field("Number", "2027001", "number")]
ROOM = layout.PAGE_HEIGHT - 2 * layout.MARGIN


def in_word(document, template=None):
    return docx.Document(io.BytesIO(document_word(document, template)))


def saved(word):
    word.save(file := io.BytesIO())
    return file.getvalue()


def text_of(paragraph):
    """With the numbers of captions, which are fields."""
    return "".join(paragraph._p.xpath(".//w:t/text()"))


def test_word_has_real_headings_tables_and_numbered_captions():
    table = Tabular(["a", "b"], [["1", "2"]], "Sizes")
    picture = view_blocks(histogram(load_sample("iris"), 0, None))
    word = in_word(Document("Lab", [Heading("Aim"), table, *picture, table], FIELDS))
    styled = [(each.style.name, text_of(each)) for each in word.paragraphs]
    assert ("Title", "Lab") in styled and ("Heading 1", "Aim") in styled
    captions = [text.split("\u2003")[0] for style, text in styled if style == "Caption"]
    assert captions == ["Table 1", "Fig. 1", "Table 2"]
    assert [[cell.text for cell in row.cells] for row in word.tables[0].rows] == [
        ["a", "b"],
        ["1", "2"],
    ]
    assert len(word.inline_shapes) == 1
    assert word.styles["Normal"].element.xpath(".//w:rFonts/@w:eastAsia") == ["宋体"]


@settings(max_examples=8, derandomize=True, deadline=None)
@given(st.text("<>&\"'{}\\大a ]!-", min_size=1, max_size=30))
def test_any_text_stays_text(text):
    document = Document(text, [Paragraph(text), Tabular([text], [[text]], text), Items([text])])
    word = in_word(document)
    assert word.paragraphs[1].text == word.tables[0].cell(1, 0).text == text
    assert (
        html.unescape(re.search('<p class="body">([^<]*)</p>', document_html(document))[1]) == text
    )


def test_characters_that_no_file_can_hold_become_spaces():
    document = Document("a\0b", [Paragraph("c\x0b\ud800d")])
    assert [each.text for each in in_word(document).paragraphs] == ["a b", "c  d"]
    assert document_pdf(document).startswith(b"%PDF")


def test_chinese_in_a_pdf_is_not_made_of_radicals():
    if not any(map(QFontDatabase.hasFamily, CHINESE_FAMILIES)):
        pytest.skip("no Chinese font is installed")
    text = "大一女生长门车文 first J48"
    pdf = document_pdf(Document(text, [Paragraph(text)]))
    maps = b"".join(re.findall(rb"beginbfrange(.*?)endbfrange", pdf, re.S))
    named = {chr(int(code, 16)) for code in re.findall(rb"<(\w{4})>", maps)}
    assert set(text) <= named
    assert not [letter for letter in named if "\u2e80" <= letter <= "\u2fdf"]


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 90), min_size=1, max_size=4), st.integers(1, 400))
def test_no_page_overflows_or_ends_in_a_heading(lengths, words):
    blocks = []
    for length in lengths:
        rows = [["word " * (words if row == 3 else 1), "2"] for row in range(length)]
        blocks += [Heading("Rows"), Tabular(["a", "b"], rows, "Some")]
    pages = pages_of(Document("Lab", blocks))
    for page in pages:
        assert sum(strip.above + strip.height for strip in page) <= ROOM + 1e-6
        assert not page[-1].with_next or page[-1].header
    assert sum(strip.header is not None for page in pages for strip in page) >= sum(lengths)


def test_a_long_table_repeats_its_header_and_a_break_starts_a_page():
    table = Tabular(["n"], [[str(n)] for n in range(70)])
    _first, second, third = pages_of(Document("Lab", [table, PageBreak(), Paragraph("End")]))
    assert second[0].paint is second[1].header.paint and len(third) == 1


def test_typed_lists_become_lists_unless_their_numbers_would_change():
    assert list(prose("Why\n\n- a\n- b\n1、甲\n2、乙\nSo\n3. c")) == [
        Paragraph("Why"),
        Items(["a", "b"]),
        Items(["甲", "乙"], numbered=True),
        Paragraph("So"),
        Paragraph("3. c"),
    ]


def test_a_template_gives_its_cover_styles_and_margins():
    teacher = docx.Document()
    teacher.styles["Heading 1"].font.size = Pt(22)
    teacher.sections[0].left_margin = Cm(5)
    for line in ("某大学 {title}", "姓\u3000名：______", "教师姓名：______"):
        teacher.add_paragraph(line)
    teacher.add_table(1, 2).cell(0, 0).text = "学号"
    teacher.add_paragraph().add_run().add_break(WD_BREAK.PAGE)
    teacher.add_paragraph("Write here")
    word = in_word(Document("聚类", [Heading("Aim")], FIELDS), saved(teacher))
    texts = [each.text.strip() for each in word.paragraphs if each.text]
    assert texts == ["某大学 聚类", "姓\u3000名： 张三", "教师姓名：______", "Aim"]
    assert word.tables[0].cell(0, 1).text == "2027001"
    aim = word.paragraphs[-1]
    assert aim.style.font.size == Pt(22) and aim.paragraph_format.page_break_before
    assert word.sections[0].left_margin.cm == pytest.approx(5, abs=0.01)


def with_a_fetching_field():
    word = docx.Document()
    word.add_paragraph("Cover")._p.append(element(field_xml("INCLUDETEXT other.docx", "")))
    return saved(word)


def another_zip():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("a.txt", "a")
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "not a Word file"),
        (another_zip, "not a Word file"),
        (lambda: saved(docx.Document())[:5000], "damaged"),
        (lambda: b"\xd0\xcf\x11\xe0" + bytes(100), r"old \.doc"),
        (lambda: bytes(21 << 20), "larger than 20 MB"),
        (with_a_fetching_field, "links to other files"),
    ],
)
def test_a_bad_template_is_refused_with_its_cause(tmp_path, content, cause):
    (path := tmp_path / "teacher.docx").write_bytes(content())
    with pytest.raises(PukekoError, match=cause):
        read_template(path)


def test_another_suffix_is_refused(tmp_path):
    with pytest.raises(PukekoError, match=r"\.docx, \.html or \.pdf"):
        write_document(Document("Lab", []), tmp_path / "lab.doc")
    assert not list(tmp_path.iterdir())


def test_the_date_is_not_written_where_the_teacher_signs():
    teacher = docx.Document()
    for line in ("教师签名：____  日期：____", "实验日期：    年   月   日", "日期：____"):
        teacher.add_paragraph(line)
    word = in_word(Document("", [], [Field("Date", "2027-01-04", "date")]), saved(teacher))
    texts = [each.text.strip() for each in word.paragraphs]
    assert texts == ["教师签名：____  日期：____", "实验日期： 2027-01-04", "日期：____"]


def test_a_cover_page_in_a_content_control_with_fractional_margins_serves():
    teacher = docx.Document()
    teacher.add_paragraph("Write here")
    cover = '<w:p><w:r><w:t>Name: ___</w:t></w:r></w:p><w:p><w:r><w:br w:type="page"/></w:r></w:p>'
    teacher.element.body.insert(0, element(f"<w:sdt><w:sdtContent>{cover}</w:sdtContent></w:sdt>"))
    teacher.sections[0]._sectPr.pgMar.set(qn("w:left"), "1440.0000000000002")
    word = in_word(Document("", [Heading("Aim")], FIELDS[:1]), saved(teacher))
    assert word.element.body.xpath(".//w:t/text()") == ["Name: 张三 ", "Aim"]
    assert word.sections[0].left_margin == Pt(72)
