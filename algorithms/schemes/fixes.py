"""Trying the ideas of a refusal, so that only fixes that get the scheme running are offered."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeAlias, TypeVar

from algorithms.core import convergence, progress
from algorithms.core.messages import Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.data.frames import Tabular
from algorithms.data.ranges import format_range, parse_range
from algorithms.schemes.accepts import Offer, Refusal
from algorithms.schemes.command_line import format_scheme, parse_scheme
from algorithms.schemes.options import Role, Setting, settings_of
from algorithms.schemes.scheme import Scheme

# Raises a PukekoError where the scheme does not work on the data.
Attempt: TypeAlias = Callable[[Any, Dataset], object]
_Trained = TypeVar("_Trained")

_MOST_FIXES = 4
_MOST_STEPS = 5
_MOST_TRIALS = 24
_CELLS_TRAINED_ON, _FEWEST_ROWS_TRAINED_ON = 4_000, 50


@contextmanager
def fixing(scheme: Scheme, data: Dataset, check: Attempt, train: Attempt) -> Iterator[None]:
    """Have a refusal's fixes tried on this scheme and table, if anyone asks for them.

    The outermost use wins, since only it knows the scheme and the table as the user sees them.
    """
    try:
        yield
    except Refusal as refusal:
        refusal.data = data
        refusal.trial = partial(_tried_cheaply, scheme, data, check, train)
        raise


def trained(scheme: Scheme, table: Tabular, train: Callable[[Dataset], _Trained]) -> _Trained:
    """What `fit` does in every family: prepare the table and train on it, or refuse with fixes."""
    data = scheme.with_class(table)
    with fixing(scheme, data, lambda s, d: s.prepared(d), lambda s, d: s.fit(d)):
        return train(scheme.prepared(data))


def checked_data(scheme: Scheme, table: Tabular) -> Dataset:
    """`scheme.prepared`, with the fixes of a refusal tried."""
    return trained(scheme, table, lambda data: data)


def successful_fixes(
    scheme: Scheme, data: Dataset, attempt: Attempt, refusal: Refusal, *, guess: bool = True
) -> tuple[Offer, ...]:
    """The refusal's ideas after which the attempt succeeds, each with the steps that it needs.

    With `guess`, and no idea that works, each option is tried at its default.
    """
    search = _FixSearch(attempt)
    with progress.listening(None), convergence.collecting():  # Nobody sees a trial's model.
        chains = list(search.chains(scheme, data, _ideas(refusal, scheme, data)))
        if guess and not chains:
            chains = list(search.chains(scheme, data, _defaults(scheme)))
    return tuple(_joined(chain, scheme) for chain in chains[:_MOST_FIXES])


def followed(offer: Offer, scheme: Scheme, data: Dataset) -> tuple[Scheme, Dataset]:
    """The scheme to run and its table, after every step of a fix.

    Args:
        offer: One of a refusal's or an advice's `fixes`.
        scheme: The scheme that refused, or found nothing.
        data: The table that it was given.
    """
    for step in offer.steps:
        if step.class_index is not None:
            data = data.with_class(step.class_index)
        elif is_preparation(given := parse_scheme(step.command), scheme):
            filtered: Dataset = given.apply(data)  # type: ignore[attr-defined]
            data = filtered if data.class_index is None else filtered.with_default_class()
        else:
            scheme = given
    return scheme, data


def is_preparation(offered: Scheme, refused: Scheme) -> bool:
    """Whether an offered scheme goes before the refused one, and not in its place."""
    return offered.family == "filter" and type(offered) is not type(refused)


@dataclass
class _FixSearch:
    """A depth-first search for steps after which `attempt` succeeds, within `left` tries."""

    attempt: Attempt
    left: int = _MOST_TRIALS

    def chains(
        self, scheme: Scheme, data: Dataset, ideas: Sequence[Offer], taken: tuple[Offer, ...] = ()
    ) -> Iterator[tuple[Offer, ...]]:
        """For each idea that leads anywhere, the first sequence of steps that works."""
        for idea in ideas:
            # A class that nobody chose must not arrive as the side effect of another fix.
            if idea in taken or (taken and idea.class_index is not None) or self.left <= 0:
                continue
            self.left -= 1
            if chain := self._chain(scheme, data, (*taken, idea)):
                yield chain

    def _chain(
        self, scheme: Scheme, data: Dataset, steps: tuple[Offer, ...]
    ) -> tuple[Offer, ...] | None:
        try:
            scheme, data = followed(steps[-1], scheme, data)
        except PukekoError:
            return None
        if not data.inputs and data.class_index is not None and scheme.accepts.target:
            return None  # it would run, with nothing to learn from
        try:
            self.attempt(scheme, data)
        except Refusal as refusal:
            ideas = _ideas(refusal, scheme, data) if len(steps) < _MOST_STEPS else []
            return next(self.chains(scheme, data, ideas, steps), None)
        except PukekoError:
            return None
        return steps


def _tried_cheaply(
    scheme: Scheme, data: Dataset, check: Attempt, train: Attempt, refusal: Refusal
) -> tuple[Offer, ...]:
    """By the scheme's checks, and by training on a sample where those cannot tell."""

    def both(scheme: Scheme, data: Dataset) -> None:
        check(scheme, data)
        rows = _CELLS_TRAINED_ON // max(1, len(data.attributes))
        train(scheme, data.thinned(max(rows, _FEWEST_ROWS_TRAINED_ON)))

    for attempt in (both,) if _hides_a_table(scheme) else (check, both):
        try:
            with progress.listening(None):
                attempt(scheme, data)
        except Refusal:
            return successful_fixes(scheme, data, attempt, refusal)
        except PukekoError:
            break
    # The cause is not in the sample, so a guess could not be told from a fix.
    return successful_fixes(scheme, data, check, refusal, guess=False)


def _hides_a_table(scheme: Scheme) -> bool:
    """Whether a scheme within it sees a table that only training makes."""
    return any(
        scheme.family == "filter"
        or inner.family in ("filter", "evaluator")
        or _hides_a_table(inner)
        for _setting, _place, inner in inner_schemes(scheme)
    )


def inner_schemes(outer: Scheme) -> Iterator[tuple[Setting, int, Scheme]]:
    for setting in settings_of(type(outer)):
        value = getattr(outer, setting.field)
        for place, member in enumerate(value if setting.repeated else (value,)):
            if isinstance(member, Scheme):
                yield setting, place, member


def _ideas(refusal: Refusal, scheme: Scheme, data: Dataset) -> list[Offer]:
    """In the user's terms: an inner scheme's idea changes the outer one, and its whole table."""
    ideas = []
    for idea in refusal.ideas:
        with suppress(PukekoError):  # it names a column that only an inner table has
            ideas.append(_restated(replace(idea, among=()), scheme, idea.among or data.names, data))
    return ideas


def _restated(idea: Offer, scheme: Scheme, names: Sequence[str], data: Dataset) -> Offer:
    if idea.class_index is not None:
        return replace(idea, class_index=data.index_of(names[idea.class_index]))
    offered = parse_scheme(idea.command)
    if (outer := _with_inner(scheme, offered)) is not None:
        return replace(idea, command=format_scheme(outer, brief=True))
    if not is_preparation(offered, scheme) or tuple(names) == data.names:
        return idea
    moved = {
        setting.field: format_range(data.index_of(names[i]) for i in parse_range(text, len(names)))
        for setting in settings_of(type(offered))
        if setting.option.role in (Role.ATTRIBUTES, Role.ATTRIBUTE)
        and (text := getattr(offered, setting.field))
        and text != "first-last"
    }
    changed = replace(offered, **moved)
    return replace(idea, command=format_scheme(changed, brief=True))


def _with_inner(outer: Scheme, inner: Scheme) -> Scheme | None:
    """`outer` with `inner` in place of the first scheme of that type within it, if it has one."""
    for setting, place, member in inner_schemes(outer):
        value: Any = inner if type(member) is type(inner) else _with_inner(member, inner)
        if value is None:
            continue
        if setting.repeated:
            members = getattr(outer, setting.field)
            value = (*members[:place], value, *members[place + 1 :])
        return replace(outer, **{setting.field: value})
    return None


def _defaults(scheme: Scheme) -> list[Offer]:
    ideas = []
    for setting in settings_of(type(scheme)):
        value = getattr(scheme, setting.field)
        if value != setting.default and not (setting.repeated or isinstance(value, Scheme)):
            with suppress(PukekoError):  # the other options rule the default out
                usual = replace(scheme, **{setting.field: setting.default})
                label = Message("Reset {option}", option=setting.option.name)
                ideas.append(Offer(label, format_scheme(usual, brief=True)))
    return ideas


def _joined(chain: Sequence[Offer], scheme: Scheme) -> Offer:
    """One offer. A change of options starts the run, so only the last counts, and it comes last."""
    label = chain[0].label
    for step in chain[1:]:
        label = Message("{first} → {second}", first=label, second=step.label)
    changes = [
        step
        for step in chain
        if step.command and not is_preparation(parse_scheme(step.command), scheme)
    ]
    first, *rest = *(step for step in chain if step not in changes), *changes[-1:]
    return replace(first, label=label, then=tuple(rest))
