"""Any view, and the steps of a working, as the blocks of a document."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from algorithms.core import progress
from algorithms.core.messages import Message, _
from algorithms.views.base import Alternatives, Panels, Text, View
from algorithms.views.hierarchy import Tree
from algorithms.views.step import Step
from algorithms.views.table import Rows, Table
from workbench.drawing.documents.blocks import Block, Monospaced, Paragraph, Style
from workbench.drawing.grid import Grid
from workbench.drawing.labels import one_line
from workbench.drawing.rendering import Size
from workbench.drawing.report.pictures import SIZE, figure_block, initial_drawing
from workbench.drawing.report.tables import grid_blocks, left_out, rounded_data, rows_shown
from workbench.drawing.report.trees import tree_blocks

MAX_TEXT_LINES = 1500
MAX_STEP_PICTURES = 12
_PANEL_SIZE = (460, 280)


@dataclass(frozen=True)
class ViewLimits:
    """How large one view may be."""

    size: Size
    whole_rows: int  # a table no longer than this is shown whole
    some_rows: int  # and this many rows stand for a longer one
    alternatives: int = 4
    whole_trees: bool = True


RESULT = ViewLimits(SIZE, 60, 20)
BRIEF_RESULT = ViewLimits((560, 340), 30, 20, alternatives=1)
ADDED = ViewLimits(SIZE, 200, 200)
STEP = ViewLimits((440, 300), 200, 200, whole_trees=False)
BRIEF_STEP = ViewLimits((440, 300), 30, 7, whole_trees=False)


def view_blocks(
    view: View, limits: ViewLimits = RESULT, *, numbered: bool = True, subject: str = ""
) -> list[Block]:
    """If `numbered`, titles become captions, which begin with the `subject`."""
    title = one_line(view.title)
    if subject:
        title = _("{name}: {title}", name=subject, title=title) if title else subject
    caption = title if numbered else ""
    above: list[Block] = [Paragraph(title, Style.LABEL)] if title else []
    if isinstance(view, Text):
        return [*above, text_block(view.body)]
    above = [] if numbered else above
    match view:
        case Step():
            return step_blocks([view])
        case Table() | Rows():
            grid = Grid.of_table(view) if isinstance(view, Table) else Grid.of_data(view.data)
            rows = rows_shown(grid.length, grid.marked, limits.whole_rows, limits.some_rows)
            grid = rounded_data(grid) if isinstance(view, Rows) else grid
            return [*above, *grid_blocks(grid, rows, caption)]
        case Tree():
            return [*above, *tree_blocks(view, caption, whole=limits.whole_trees)]
        case Panels():
            return _several(view.views, replace(limits, size=_PANEL_SIZE), numbered, subject)
        case Alternatives():
            others = [other for place, other in enumerate(view.views) if place != view.first]
            shown = [*view.views[view.first : view.first + 1], *others][: limits.alternatives]
            note = left_out(len(shown), len(view.views), _("{shown} of {count} shown"))
            return [*_several(shown, limits, numbered, title), *note]
    if picture := initial_drawing(view, limits.size):
        return [*above, figure_block(picture[0], caption, picture[1])]
    return []


def text_block(text: str) -> Monospaced:
    """The end of Weka's text has the scores, so a long one loses its middle."""
    lines = text.strip("\n").splitlines()
    if (extra := len(lines) - MAX_TEXT_LINES) > 0:
        lines[MAX_TEXT_LINES // 2 : -MAX_TEXT_LINES // 2] = [
            _("[{count} lines left out]", count=extra)
        ]
    return Monospaced("\n".join(lines))


def step_blocks(
    steps: Sequence[Step], first_number: int = 1, limits: ViewLimits = STEP
) -> list[Block]:
    """A picture is shown when it changes; of many changes, some evenly spaced and the last."""
    pictures = [None, *(step.picture for step in steps)]
    changes = [i for i, step in enumerate(steps) if step.picture not in (None, pictures[i])]
    pictured = set(changes[:: -(len(changes) // (MAX_STEP_PICTURES + 1) + 1)])
    blocks: list[Block] = []
    for place, step in enumerate(steps):
        progress.report(Message("Writing the working"), place / len(steps))
        blocks.append(Paragraph(f"{place + first_number}. {step.title}", Style.STEP))
        blocks += [Paragraph(str(formula), Style.FORMULA) for formula in step.formulas]
        picture = [step.picture] if place in pictured and step.picture is not None else []
        blocks += _several([*step.tables, *picture], limits, False, "")
    return blocks


def _several(
    views: Sequence[View], limits: ViewLimits, numbered: bool, subject: str
) -> list[Block]:
    each = (view_blocks(view, limits, numbered=numbered, subject=subject) for view in views)
    return [block for blocks in each for block in blocks]
