"""The parts of a workspace's lab report, their order, and the `Report` that they make."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeAlias

from workbench.drawing.documents.blocks import Block, Figure, Tabular
from workbench.drawing.report.chapters import CHAPTERS, RESULTS
from workbench.drawing.report.lab import Exhibit, Report, Section
from workbench.drawing.report.method import DataUsed
from workbench.workspace.document import Run, Workspace
from workbench.workspace.draft import Added, Draft

Part: TypeAlias = str | Run | Added  # a text is the key of a chapter

FACTS = ("title", "author", "number", "class_name")
OPTIONS = ("with_data", "with_every_view", "with_output", "with_working")
_LAST = list(CHAPTERS)[-1]


def key_of(part: Part) -> str:
    return part if isinstance(part, str) else part.key


def outline(workspace: Workspace) -> list[Part]:
    """The chapters, each followed by its parts, ticked or not."""
    draft = workspace.report
    parts: list[Part] = [*CHAPTERS, *workspace.runs, *draft.added]
    by_key = {key_of(part): part for part in parts}
    placed = [by_key[key] for key in dict.fromkeys(draft.order) if key in by_key]
    if not _is_in_order(placed):
        placed = list(CHAPTERS)
    end = placed.index(_LAST)
    return [*placed[:end], *(part for part in parts if part not in placed), *placed[end:]]


def is_ticked(workspace: Workspace, part: Run | Added) -> bool:
    """At first the current table's results are; if it has none, those of the last run's table."""
    usual = True
    if isinstance(part, Run):
        sources = [run.source for run in workspace.runs]
        current = workspace.table.source if workspace.table else None
        usual = part.source is (current if current in sources else sources[-1])
    return workspace.report.ticks.get(key_of(part), usual)


def moved(workspace: Workspace, part: Part, step: int) -> Draft | None:
    """With the part one place up (-1) or down (1); None if it can go no further."""
    parts = outline(workspace)
    place = parts.index(part)
    parts.insert(place + step, parts.pop(place))
    if isinstance(part, str) or place + step == len(parts) or not _is_in_order(parts):
        return None
    return replace(workspace.report, order=tuple(map(key_of, parts)))


def with_added(workspace: Workspace, title: str, blocks: Sequence[Block]) -> Draft:
    """It goes after the results so far, and so before any that come later."""
    added, draft = Added(secrets.token_hex(8), title, tuple(blocks)), workspace.report
    order = list(map(key_of, outline(workspace)))
    order.insert(order.index(_LAST), added.key)
    return replace(draft, added=(*draft.added, added), order=tuple(order))


def report_of(workspace: Workspace, *, all_results: bool = False) -> Report:
    """What the window's Save writes, or with `all_results` the unticked ones too."""
    draft, table = workspace.report, workspace.table
    sections: list[Section | Exhibit] = []
    chapter = RESULTS
    for part in outline(workspace):
        if isinstance(part, str):
            chapter = part
        elif isinstance(part, Run) and (all_results or is_ticked(workspace, part)):
            sections.append(
                Section(part.result, part.note, part.source.name if part.source else "")
            )
        elif isinstance(part, Added) and is_ticked(workspace, part):
            sections.append(Exhibit([_captioned(b, part) for b in part.blocks], part.note, chapter))
    given: dict[str, Any] = {
        **{name: words for name in (*FACTS, *CHAPTERS) if (words := draft.words.get(name))},
        **{name: draft.options[name] for name in OPTIONS if name in draft.options},
    }
    used = DataUsed(table.source.name, table.data, table.applied) if table else None
    return Report(
        sections=sections, notes=workspace.notes, table=used, template=draft.template, **given
    )


def _is_in_order(parts: Sequence[Part]) -> bool:
    """Whether every chapter is in its place, and every run among the results."""
    chapters = [part for part in parts if isinstance(part, str)]
    if chapters != list(CHAPTERS) or parts[0] != chapters[0]:
        return False
    outside = (*parts[: parts.index(RESULTS)], *parts[parts.index(_LAST) :])
    return not any(isinstance(part, Run) for part in outside)


def _captioned(block: Block, added: Added) -> Block:
    if added.caption.strip() and isinstance(block, Figure | Tabular) and block.caption:
        return replace(block, caption=block.caption.replace(added.title, added.caption, 1))
    return block
