"""Writing a lab report as one HTML file, or as a PDF laid out by Qt."""

import sys
from bisect import bisect_right
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, Qt
from PySide6.QtGui import (
    QGuiApplication,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextCursor,
    QTextDocument,
)

from algorithms.core import progress
from algorithms.core.files import PathLike, replacing
from algorithms.core.messages import Message, PukekoError
from workbench.drawing.geometry import Span
from workbench.drawing.report.lab import Report, report_html

_DOTS_PER_INCH = 96  # so that a pixel of the HTML is the same size on paper
_MARGIN_MILLIMETRES = 18
_FOOT = 26
_HEADING_MARGIN = 12  # only headings, captions and steps' sentences have this much room above
_CELL_EDGE = 3.5  # the padding and half the rule above a cell's text
_ROWS_TOGETHER = 6


def write_report(report: Report, path: PathLike) -> None:
    """The suffix of `path`, .html or .pdf, chooses the form."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".html", ".htm", ".pdf"):
        raise PukekoError(Message("A report’s file name ends in .html or .pdf."))
    html = report_html(report)
    content = _pdf(html, str(report.title)) if suffix == ".pdf" else html.encode(errors="replace")
    with replacing(path) as file:
        file.write(content)


def _pdf(html: str, title: str) -> bytes:
    # Fonts need an application. On Linux they need no display.
    if QGuiApplication.instance() is None:
        QGuiApplication(["pukeko", *["-platform", "offscreen"] * (sys.platform == "linux")])
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator("Pukeko")
    writer.setResolution(_DOTS_PER_INCH)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(*[_MARGIN_MILLIMETRES] * 4), QPageLayout.Unit.Millimeter)
    width, height = writer.width(), writer.height() - _FOOT
    document = QTextDocument()
    document.documentLayout().setPaintDevice(writer)
    document.setUseDesignMetrics(True)
    document.setHtml(html)
    document.setTextWidth(width)
    pages = list(page_strips(document, height))
    with QPainter(writer) as painter:
        for number, strips in enumerate(pages):
            progress.report(Message("Printing the pages"), number / len(pages))
            if number:
                writer.newPage()
            painter.save()
            for top, bottom in strips:
                painter.translate(0, -top)
                document.drawContents(painter, QRectF(0, top, width, bottom - top))
                painter.translate(0, bottom)
            painter.restore()
            middle = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom
            painter.drawText(
                QRectF(0, height, width, _FOOT), middle, f"{number + 1} / {len(pages)}"
            )
    return bytes(buffer.data().data())


def page_strips(document: QTextDocument, height: float) -> Iterator[list[Span]]:
    """The strips of the document that go on each page. Qt's own pages strand headings."""
    # Asking for the size finishes the layout, which the breaks need.
    top, end = 0.0, document.size().height()
    breaks = list(_breaks(document))
    places = [place for place, _header in breaks]
    header: list[Span] = []
    while top < end:
        limit = top + height - sum(bottom - start for start, bottom in header)
        last = bisect_right(places, limit) - 1
        fits = limit < end and last >= 0 and places[last] > top
        bottom, following = breaks[last] if fits else (limit, [])
        yield [*header, (top, bottom)]
        top, header = bottom, following


def _breaks(document: QTextDocument) -> Iterator[tuple[float, list[Span]]]:
    """Where a page may start, with the header row to repeat there."""
    bounds = document.documentLayout().blockBoundingRect
    block, follows_heading = document.begin(), False
    while block.isValid():
        if table := QTextCursor(block).currentTable():
            firsts = (
                table.cellAt(row, 0).firstCursorPosition().block() for row in range(table.rows())
            )
            tops = [bounds(first).top() - _CELL_EDGE for first in firsts]
            if not follows_heading:
                yield tops[0] - 1, []
            for top in tops[_ROWS_TOGETHER:-2]:
                yield top, [(tops[0] - 1, tops[1])]
            block, follows_heading = table.lastCursorPosition().block(), False
        elif block.text():
            lines, is_heading = block.layout(), block.blockFormat().topMargin() >= _HEADING_MARGIN
            for line in range(follows_heading, 1 if is_heading else lines.lineCount()):
                above = lines.lineAt(line).y() or -block.blockFormat().topMargin() / 3
                yield bounds(block).top() + above, []
            follows_heading = is_heading
        block = block.next()
