"""The Word styles that a document is written in, and an empty A4 file that has them."""

from dataclasses import dataclass
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Pt, RGBColor

from algorithms.core.languages import current_language
from workbench.drawing.documents import layout
from workbench.drawing.palette import LIGHT

# Every Chinese Windows has these, and Word for macOS brings them.
_SERIF, _MONOSPACED, _SONG, _HEI = "Times New Roman", "Consolas", "宋体", "黑体"


@dataclass(frozen=True)
class _Look:
    """In points."""

    size: float | None = None
    before: float = 0
    after: float = 4
    indent: float = 0
    bold: bool = False
    centred: bool = False
    with_next: bool = False
    single: bool = False  # spaced, whatever the body is
    colour: str = ""
    font: str = ""
    level: int | None = None  # in Word's outline


_STYLES = {
    "Title": _Look(18, after=8, bold=True, centred=True),
    "Subtitle": _Look(after=8, centred=True),
    "Heading 1": _Look(14, 10, bold=True, with_next=True, level=0),
    "Heading 2": _Look(12, 8, bold=True, with_next=True, level=1),
    "Heading 3": _Look(None, 6, bold=True, with_next=True, level=2),
    "Caption": _Look(layout.SMALL_SIZE, 4, 4, centred=True),
    "List Paragraph": _Look(after=2),
    "Aside": _Look(layout.SMALL_SIZE, colour=LIGHT.muted),
    "Label": _Look(layout.SMALL_SIZE, 6, 2, colour=LIGHT.muted, with_next=True),
    "Step": _Look(None, 8, bold=True, with_next=True),
    "Formula": _Look(after=2, indent=14),
    "Figure": _Look(None, 4, 0, centred=True, single=True),
    "Table Text": _Look(layout.SMALL_SIZE, 0, 0, single=True),
    "Output": _Look(8.5, 2, single=True, font=_MONOSPACED),
}


def element(xml: str) -> Any:
    """`xml` may use the prefix `w`."""
    return parse_xml(f"<w:root {nsdecls('w')}>{xml}</w:root>")[0]


def field_xml(instruction: str, shown: object) -> str:
    """A number that Word keeps up to date."""
    return f'<w:fldSimple w:instr="{instruction}"><w:r><w:t>{shown}</w:t></w:r></w:fldSimple>'


def empty_file() -> Any:
    word: Any = docx.Document()
    for style in list(word.styles):
        if style.name not in ("Normal", "Default Paragraph Font", "Normal Table", "Footer"):
            style.delete()
    normal = word.styles["Normal"]
    normal.font.size = Pt(layout.BODY_SIZE)
    normal.paragraph_format.space_after, normal.paragraph_format.line_spacing = Pt(4), 1.1
    _set_fonts(normal, _SERIF, _SONG)
    normal.element.rPr.append(element('<w:lang w:val="en-GB" w:eastAsia="zh-CN"/>'))
    section = word.sections[0]
    section.page_width, section.page_height = Pt(layout.PAGE_WIDTH), Pt(layout.PAGE_HEIGHT)
    section.left_margin = section.right_margin = Pt(layout.MARGIN)
    section.top_margin = section.bottom_margin = Pt(layout.MARGIN)
    section.footer_distance = Pt(layout.MARGIN / 2)
    footer = section.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(element(field_xml("PAGE", 1)))
    # Otherwise Word opens it in the compatibility mode of 2010.
    for setting in word.settings.element.iter(qn("w:compatSetting")):
        if setting.get(qn("w:name")) == "compatibilityMode":
            setting.set(qn("w:val"), "15")
    word.core_properties.comments = ""
    word.core_properties.language = current_language().replace("_", "-")
    return word


def style_ids(word: Any) -> dict[str, str]:
    """The id of each style by its name. Those that the file lacks are added."""
    kind = WD_STYLE_TYPE.PARAGRAPH
    own = {str(style.name).casefold(): style for style in word.styles if style.type == kind}
    return {
        name: (own.get(name.casefold()) or _add(word, name, look)).style_id
        for name, look in _STYLES.items()
    }


def _add(word: Any, name: str, look: _Look) -> Any:
    is_words_own = name.startswith(("Title", "Subtitle", "Heading", "Caption", "List"))
    taken = {style.style_id for style in word.styles}
    style = word.styles.element.add_style_of_type(
        name.lower() if name.startswith(("Heading", "Caption")) else name,
        WD_STYLE_TYPE.PARAGRAPH,
        is_words_own,
    )
    while style.styleId in taken:
        style.styleId += "0"
    style = word.styles._get_by_id(style.styleId, WD_STYLE_TYPE.PARAGRAPH)
    style.base_style, style.quick_style = word.styles.default(WD_STYLE_TYPE.PARAGRAPH), True
    font, shape = style.font, style.paragraph_format
    font.size, font.bold = look.size and Pt(look.size), look.bold
    if look.colour:
        font.color.rgb = RGBColor.from_string(look.colour[1:].upper())
    if look.bold or look.font:
        _set_fonts(style, look.font or _SERIF, _HEI if look.bold else _SONG)
    shape.space_before, shape.space_after = Pt(look.before), Pt(look.after)
    shape.left_indent, shape.first_line_indent = Pt(look.indent), Pt(0)
    # A Chinese template indents its body by characters, which outranks the indent in points.
    style.element.pPr.ind.set(qn("w:firstLineChars"), "0")
    shape.keep_with_next = look.with_next
    if look.centred or look.single:
        shape.alignment = WD_ALIGN_PARAGRAPH.CENTER if look.centred else WD_ALIGN_PARAGRAPH.LEFT
    if look.single:
        shape.line_spacing = 1.0
        style.element.pPr.spacing.addprevious(element('<w:snapToGrid w:val="0"/>'))
    if look.level is not None:
        style.element.pPr.append(element(f'<w:outlineLvl w:val="{look.level}"/>'))
        style.next_paragraph_style = style.base_style
    return style


def _set_fonts(style: Any, latin: str, chinese: str) -> None:
    style.font.name = latin
    style.element.rPr.rFonts.set(qn("w:eastAsia"), chinese)
