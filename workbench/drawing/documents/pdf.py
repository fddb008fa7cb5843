"""A document as a PDF whose text can be searched and copied, or as a picture of each page."""

import re
from collections.abc import Iterable

from PySide6.QtCore import QBuffer, QMarginsF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter, QRawFont

from algorithms.core import progress
from algorithms.core.messages import Message
from workbench.drawing.documents import layout
from workbench.drawing.documents.blocks import Document
from workbench.drawing.documents.pages import DOTS, pages_of, paint_page, shaped_fonts

_POINTS_PER_INCH = 72
_PNG_QUALITY = 80  # of compression only: quick, and little larger
_RANGES = re.compile(rb"(?<=beginbfrange\n)[<>\[\]0-9A-F\s]*(?=endbfrange)")
# In "<first glyph> <last glyph> <letter>" or "<first glyph> <last glyph> [<letter> ...]".
_LETTERS = re.compile(rb"(<\w{4}> <\w{4}> )(<\w{4}>|\[[^]]*\])")


def document_pdf(document: Document) -> bytes:
    pages = pages_of(document)
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(document.title)
    writer.setCreator("Pukeko")
    writer.setResolution(_POINTS_PER_INCH * DOTS)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for number in range(len(pages)):
            progress.report(Message("Printing the pages"), number / len(pages))
            if number:
                writer.newPage()
            paint_page(painter, pages, number)
    letters = "".join(sorted(c for c in document.letters() if c <= "\uffff" and c.isprintable()))
    return _with_true_letters(bytes(buffer.data().data()), letters, shaped_fonts(letters))


def page_pictures(document: Document, dots_per_inch: float, most: int = 1000) -> list[bytes]:
    """A PNG of each page, up to `most`."""
    pages, scale, pictures = pages_of(document), dots_per_inch / _POINTS_PER_INCH, []
    sides = (round(side * scale) for side in (layout.PAGE_WIDTH, layout.PAGE_HEIGHT))
    picture = QImage(next(sides), next(sides), QImage.Format.Format_RGB32)
    for number in range(min(len(pages), most)):
        picture.fill("white")
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(scale / DOTS, scale / DOTS)
            paint_page(painter, pages, number)
        buffer = QBuffer()
        picture.save(buffer, "PNG", _PNG_QUALITY)  # type: ignore[call-overload]
        pictures.append(bytes(buffer.data().data()))
    return pictures


def _with_true_letters(pdf: bytes, letters: str, fonts: Iterable[QRawFont]) -> bytes:
    """Qt names a glyph by the lowest code that it serves, so 大 would copy as the radical ⼤.

    Each such code gives way to the document's letter. It is as long, so no offset moves.
    """
    glyphs = [
        (font, dict(zip(font.glyphIndexesForString(letters), letters, strict=True)))
        for font in fonts
    ]
    known = set(letters)

    def true_letter(code: re.Match[bytes]) -> bytes:
        if (named := chr(int(code[0], 16))) not in known:
            for font, letter_of in glyphs:
                [glyph] = font.glyphIndexesForString(named)
                if glyph and glyph in letter_of:
                    return b"%04X" % ord(letter_of[glyph])
        return code[0]

    def true_range(found: re.Match[bytes]) -> bytes:
        return found[1] + re.sub(rb"\w{4}", true_letter, found[2])

    return _RANGES.sub(lambda ranges: _LETTERS.sub(true_range, ranges[0]), pdf)
