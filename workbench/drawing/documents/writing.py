"""Writing a document in the format that a file's name asks for."""

from pathlib import Path

from algorithms.core.files import PathLike, replacing
from algorithms.core.messages import N_, Message, PukekoError
from workbench.drawing.documents.blocks import Document

FORMATS = {".docx": N_("Word document"), ".pdf": N_("PDF document"), ".html": N_("Web page")}


def document_suffix(path: PathLike) -> str:
    """One of FORMATS, or a PukekoError."""
    suffix = Path(path).suffix.lower()
    if suffix not in (*FORMATS, ".htm"):
        raise PukekoError(Message("The file’s name must end in .docx, .html or .pdf."))
    return ".html" if suffix == ".htm" else suffix


def write_document(document: Document, path: PathLike, template: bytes | None = None) -> None:
    """`template` comes from `read_template`, and only a Word file follows it."""
    match document_suffix(path):
        case ".docx":
            from workbench.drawing.documents.word import document_word

            content = document_word(document, template)
        case ".pdf":
            from workbench.drawing.documents.pdf import document_pdf

            content = document_pdf(document)
        case _:
            from workbench.drawing.documents.html import document_html

            content = document_html(document).encode()
    with replacing(path) as file:
        file.write(content)
