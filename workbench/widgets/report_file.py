"""Writing a lab report, and the pictures of its pages. In the window, a worker does both."""

from algorithms.core.files import PathLike
from workbench.drawing.documents.writing import document_suffix, write_document
from workbench.drawing.report.lab import Report

MAX_PREVIEW_PAGES = 40


def write_report(report: Report, path: PathLike) -> None:
    """The suffix of `path`, .docx, .html or .pdf, chooses the form."""
    document_suffix(path)
    write_document(report.document(), path, report.template)


def checked_template(path: PathLike) -> bytes:
    """`read_template`, for a window that should not load python-docx itself."""
    from workbench.drawing.documents.word_template import read_template

    return read_template(path)


def preview_pages(report: Report, dots_per_inch: float) -> tuple[list[bytes], int]:
    """A PNG of each of the first pages, and the number of pages in all."""
    from workbench.drawing.documents.pages import pages_of
    from workbench.drawing.documents.pdf import page_pictures

    document = report.document()
    pictures = page_pictures(document, dots_per_inch, MAX_PREVIEW_PAGES)
    return pictures, len(pictures if len(pictures) < MAX_PREVIEW_PAGES else pages_of(document))
