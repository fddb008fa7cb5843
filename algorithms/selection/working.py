"""The steps of a search, and the pieces of an evaluator's working."""

from collections.abc import Iterator, Sequence

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.formats import abbreviated
from algorithms.core.messages import Message, Translatable
from algorithms.schemes.scheme import Focus
from algorithms.selection.model import ChosenAttributes, Expansion, merit_bars
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table

_MAX_ATTRIBUTES_WORKED = 20
_MAX_EXPANSIONS_SHOWN = 60
_MAX_TABLE_ROWS = 60
_MAX_NAMES_SHOWN = 12
_MAX_BARS_IN_A_STEP = 8


def merits_to_work(model: ChosenAttributes) -> list[tuple[int, float]]:
    """The attributes whose merit is worked out: the best ones, from left to right."""
    return sorted(
        list(zip(model.ranking or (), model.merits, strict=True))[:_MAX_ATTRIBUTES_WORKED]
    )


def merit_step(
    sentence: Message,
    merit: float,
    formulas: Sequence[Translatable],
    tables: Sequence[Table],
    task: Translatable,
) -> Step:
    figures = (NamedValue(Message("Merit"), merit),)
    return Step(
        sentence,
        formulas=tuple(formulas),
        tables=tuple(tables),
        given=tuple(table.blanked() for table in tables),
        figures=figures,
        task=task,
    )


def count_table(name: str, counts: Floats, down: Sequence[str], across: Sequence[str]) -> Table:
    """The rows and columns that have a count; the last of each is for missing values."""
    rows = np.flatnonzero(counts.sum(axis=1))[:_MAX_TABLE_ROWS]
    columns = np.flatnonzero(counts.sum(axis=0))[:_MAX_TABLE_ROWS]
    down, across = [*down, "?"], [*across, "?"]
    return Table(
        "",
        (name, *(across[column] for column in columns), Message("Total")),
        (
            tuple(down[row].removeprefix("'").removesuffix("'") for row in rows),
            *(counts[rows, column] for column in columns),
            counts[rows].sum(axis=1),
        ),
    )


def ranking_step(model: ChosenAttributes) -> Step:
    names, ranking, kept = model.all_names, model.ranking or (), set(model.chosen)
    shown = list(zip(ranking[:_MAX_TABLE_ROWS], model.merits, strict=False))
    return Step(
        Message(
            "Rank the attributes, and keep {kept} of {total}.", kept=len(kept), total=len(ranking)
        ),
        tables=(
            Table.of_rows(
                "",
                (Message("Attribute"), Message("Merit")),
                ((names[column], merit) for column, merit in shown),
                marked=tuple(row for row, (column, _) in enumerate(shown) if column in kept),
            ),
        ),
        picture=merit_bars(
            Message("Merit"),
            [names[i] for i in ranking],
            model.merits,
            [i in kept for i in ranking],
        ),
        given=(
            Table.of_rows(
                "",
                (Message("Attribute"), Message("Merit")),
                ((names[column], merit) for column, merit in sorted(shown)),
            ),
        ),
        figures=tuple(NamedValue(Message("First attribute"), names[i]) for i in ranking[:1]),
        question=Message("Which attribute ranks first?"),
    )


def expansion_steps(model: ChosenAttributes, focus: Focus, patience: int | None) -> Iterator[Step]:
    """`patience` is how many fruitless steps end the search, if more than one may."""
    stale = 0
    for number, expansion in enumerate(model.expansions, 1):
        stale = stale + 1 if expansion.taken is None else 0
        if number == focus.step or (focus.step is None and number <= _MAX_EXPANSIONS_SHOWN):
            yield _expansion_step(model, expansion, number, stale, patience)
    if focus.step is None and (more := len(model.best_merits) - 1 - _MAX_EXPANSIONS_SHOWN) > 0:
        yield Step(
            Message("The search goes on in the same way for {count} more steps.", count=more)
        )


def choice_step(model: ChosenAttributes) -> Step:
    searched = model.searched or ()
    added = [column for column in model.chosen if column not in searched]
    best = Message(
        "Best subset: {names}, with merit {merit}",
        names=subset_name(model, searched),
        merit=model.merit,
    )
    more = Message(
        "Added afterwards, as closer to the class than to any chosen attribute: {names}",
        names=subset_name(model, added),
    )
    lines = (best, more) if added else (best,)
    return Step(
        Message("Keep {names}.", names=subset_name(model, model.chosen)),
        formulas=lines,
        given=(Table("", ("",), (lines,)),),
        figures=(NamedValue(Message("Attributes kept"), len(model.chosen)),),
        question=Message("How many attributes are kept?"),
    )


def _expansion_step(
    model: ChosenAttributes, expansion: Expansion, number: int, stale: int, patience: int | None
) -> Step:
    names, taken = model.all_names, expansion.taken
    by_merit = np.argsort(-expansion.merits, kind="stable")[:_MAX_TABLE_ROWS].tolist()
    shown = sorted({*by_merit, *([] if taken is None else [taken])})
    changes = {
        place: ("− " if expansion.changed[place] in expansion.subset else "+ ")
        + names[expansion.changed[place]]
        for place in shown
    }
    origin = Message(
        "Step {number}: from {names}, with merit {merit}, try each change.",
        number=number,
        names=subset_name(model, expansion.subset),
        merit=expansion.merit,
    )
    figures = []
    if taken is not None:
        merit = float(expansion.merits[taken])
        verdict = Message("Take {change}, which gives {merit}.", change=changes[taken], merit=merit)
        figures = [NamedValue(Message("Attribute"), names[expansion.changed[taken]])]
    elif patience is None:
        verdict = Message("None is better, so the search ends.")
    else:
        verdict = Message(
            "None beats the best so far, {merit}. Steps without gain: {stale} of {patience}.",
            merit=model.best_merits[number],
            stale=stale,
            patience=patience,
        )
    merits, by_merit = expansion.merits[shown], by_merit[:_MAX_BARS_IN_A_STEP]
    title = Message("Merit after each change")
    table = Table(
        "",
        (Message("Change"), Message("Merit")),
        (tuple(changes.values()), merits),
        marked=() if taken is None else (shown.index(taken),),
    )
    return Step(
        Message("{origin} {verdict}", origin=origin, verdict=verdict),
        tables=(table,),
        picture=merit_bars(
            title,
            [changes[place] for place in by_merit],
            expansion.merits[by_merit].tolist(),
            [place == taken for place in by_merit],
        )
        if len(by_merit) > 1
        else None,
        given=(table.blanked(),),
        figures=tuple(figures),
        question=origin,
    )


def subset_name(model: ChosenAttributes, columns: Sequence[int]) -> str:
    names = model.all_names
    shown = abbreviated((names[column] for column in columns), _MAX_NAMES_SHOWN)
    return f"{{ {shown} }}" if len(columns) else "∅"
