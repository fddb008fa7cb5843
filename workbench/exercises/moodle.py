"""Exercises as Moodle XML: a category for each, and a cloze question for each version."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from xml.etree import ElementTree

from algorithms.core.messages import _
from algorithms.exercises.questions import Part
from workbench.drawing.documents.blocks import Block, Document, Paragraph, Style, prose
from workbench.drawing.documents.html import blocks_html
from workbench.exercises.given import given_blocks, table_blocks
from workbench.exercises.sheets import SetExercise, stem_blocks, worked_blocks

_TOLERANCE = 0.005  # of two decimals, and as a share of a number above 1
_CLOZE_SIGNS = re.compile(r"""[{}#~/"'\\&<>\x00-\x1f]""")


def moodle_xml(exercises: Iterable[Sequence[SetExercise]]) -> bytes:
    """`exercises` holds all the versions of each."""
    quiz = ElementTree.Element("quiz")
    for place, versions in enumerate(exercises, 1):
        title = " ".join(Document(versions[0].title, ()).printable().title.split())
        # A slash begins a subcategory, unless it is doubled.
        path = f"$course$/Pukeko/{place}. {title.replace('/', '//')}"
        _add_text(ElementTree.SubElement(quiz, "question", type="category"), "category", path)
        for each in versions:
            question = ElementTree.SubElement(quiz, "question", type="cloze")
            _add_text(question, "name", f"{title} ({each.version.number})")
            _add_text(question, "questiontext", "\n".join(_question_html(each)), format="html")
            _add_text(question, "generalfeedback", _html(_worked(each)), format="html")
    ElementTree.indent(quiz)
    content: bytes = ElementTree.tostring(quiz, "UTF-8", xml_declaration=True)
    return content


def tolerance(value: float) -> float:
    """A count is exact. Any other number may be rounded to two decimals, if two digits are left."""
    if math.isclose(value, round(value), abs_tol=1e-12):
        return 0.0
    half_second_digit = 0.05 * 10 ** math.floor(math.log10(abs(value)))
    return float(max(min(_TOLERANCE, half_second_digit), _TOLERANCE * abs(value)))


def _add_text(parent: ElementTree.Element, tag: str, text: str, **attributes: str) -> None:
    ElementTree.SubElement(ElementTree.SubElement(parent, tag, attributes), "text").text = text


def _question_html(exercise: SetExercise) -> Iterator[str]:
    version = exercise.version
    how = Paragraph(
        _("Give whole numbers exactly, and others as decimals to three significant digits."),
        Style.ASIDE,
    )
    yield _html([*prose(exercise.question), *given_blocks(version), how])
    # Moodle's weights are whole numbers.
    marks = {part: Fraction(part.marks).limit_denominator(100) for part in version.found.parts}
    scale = math.lcm(*(each.denominator for each in marks.values()))
    for number, question in enumerate(version.questions, 1):
        yield _html([*stem_blocks(number, question, 2), *table_blocks(question.tables)])
        for part in filter(marks.get, question.parts):
            name = _html([Paragraph(str(part.figure.name))]).removesuffix("</p>")
            yield f"{name}\u2003{_gap(part, int(marks[part] * scale))}</p>"


def _worked(exercise: SetExercise) -> Iterator[Block]:
    for number, question in enumerate(exercise.version.questions, 1):
        yield from (*stem_blocks(number, question, 2), *worked_blocks(question))


def _gap(part: Part, weight: int) -> str:
    value = part.figure.value
    if not isinstance(value, str):
        return f"{{{weight}:NUMERICAL:={round(value, 15) + 0.0:.10g}:{tolerance(value):.3g}}}"
    spellings = dict.fromkeys([value, "".join(value.split())])
    return f"{{{weight}:SHORTANSWER:{'~'.join(f'={_literal(each)}' for each in spellings)}}}"


def _literal(answer: str) -> str:
    """An asterisk would match anything, and the other signs would end the answer or the gap."""
    return _CLOZE_SIGNS.sub(lambda sign: f"&#{max(ord(sign[0]), 32)};", answer).replace("*", r"\*")


def _html(blocks: Iterable[Block]) -> str:
    """With no brace, so that nobody's text can be read as a gap."""
    text = blocks_html(Document("", list(blocks)).printable().blocks)
    return text.replace("{", "&#123;").replace("}", "&#125;")
