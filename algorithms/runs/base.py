"""A request says what to run; a result holds all that came of it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cached_property, wraps
from typing import Any, Self, TypeVar, cast

from algorithms.core import convergence
from algorithms.core.messages import Message, PukekoError, Translatable
from algorithms.core.stored import Stored
from algorithms.data.dataset import Dataset
from algorithms.data.identifiers import left_out_notes
from algorithms.evaluation.costs import Costs
from algorithms.evaluation.modes import Mode, SuppliedSet
from algorithms.filters.base import Applied
from algorithms.filters.history import Preparation, class_name
from algorithms.schemes.accepts import Advice, Offer
from algorithms.schemes.command_line import describe_scheme
from algorithms.schemes.fixes import fixing
from algorithms.schemes.scheme import Focus, Model, Scheme
from algorithms.views.base import View
from algorithms.views.step import NamedValue, Step

_MOST_NAMES_LISTED = 100
_Method = TypeVar("_Method", bound=Callable[..., object])


@dataclass(frozen=True, eq=False, kw_only=True)
class Request(Stored, ABC):
    """A scheme, its data and its settings: all that Start needs. Each family has a subclass."""

    scheme: Scheme
    data: Dataset
    history: tuple[Applied, ...] = ()  # the filters that made `data` from the opened file

    @property
    def title(self) -> Translatable:
        """What was run, for a list of results."""
        return describe_scheme(self.scheme, brief=True)

    @property
    def data_name(self) -> str:
        return self.data.relation

    @property
    def focuses(self) -> tuple[str, ...]:
        """The fields of `Focus` that the working follows."""
        return self.scheme.focuses

    @property
    def test_mode(self) -> Mode | None:
        return None

    @property
    def ignored(self) -> tuple[int, ...]:
        """The positions of the attributes that the user left out."""
        return ()

    @property
    def costs(self) -> Costs | None:
        return None

    @property
    def unconverged(self) -> tuple[Message, ...]:
        """The solvers that stopped short in making what the run starts from."""
        return tuple(note for step in self.history for note in step.unconverged)

    @property
    def test_set(self) -> SuppliedSet | None:
        return self.test_mode if isinstance(self.test_mode, SuppliedSet) else None

    @cached_property
    def supplied_rows(self) -> Dataset | None:
        """The supplied test set, filtered and in the training layout."""
        if self.test_set is None:
            return None
        header = self.training_data().header
        preparation = Preparation.of(self.history, header)
        return preparation.ready(self.test_set.data, header, self.test_set.filtered)

    def test_notes(self) -> tuple[Message, ...]:
        """What could not be matched in the supplied test set."""
        if self.test_set is None:
            return ()
        header = self.training_data().header
        preparation = Preparation.of(self.history, header)
        return preparation.mismatches(self.test_set.data, header, self.test_set.filtered)

    @property
    def needs_class(self) -> bool:
        """Whether it takes the default class of data that has none."""
        return bool(self.scheme.accepts.target)

    @property
    def class_used(self) -> str | None:
        """The class by name, or NO_CLASS; None if the result is the same whichever it is."""
        return class_name(self.data.with_default_class()) if self.needs_class else None

    def tested_on(self, test_set: SuppliedSet) -> Self:
        """The same request with this test set in place of its own."""
        raise PukekoError(Message("{scheme} takes no test set.", scheme=self.scheme.name))

    def scheme_lines(self) -> list[str]:
        return [f"Scheme:       {describe_scheme(self.scheme)}"]

    def training_data(self) -> Dataset:
        """The rows and columns that the shown model is trained on; raises the scheme's Refusal."""
        with self.fixing():
            return self.scheme.prepared(self.data)

    def on(self, scheme: Scheme, data: Dataset) -> Self:
        """The same request after a fix, which changed the scheme or the data."""
        return replace(self, scheme=scheme, data=data)

    def fixing(self) -> AbstractContextManager[None]:
        """Within it, the fixes of a refusal are tried on this request."""
        return fixing(
            self.scheme,
            self.data.with_default_class() if self.needs_class else self.data,
            lambda scheme, data: self.on(scheme, data).training_data(),
            lambda scheme, data: scheme.fit(self.on(scheme, data).training_data()),
        )

    def advice(self, model: Any) -> Advice | None:
        """If the model found nothing of use: why, and settings that are known to find more."""
        advice: Advice | None = model.advice(self.training_data())
        return advice

    @abstractmethod
    def run(self) -> "Result":
        """Train, test and lay out the result. In the window, a worker process calls this."""

    def working(self, result: "Result", focus: Focus) -> Iterator[Step]:
        return self.scheme.working(self.training_data(), result.model, focus)

    def run_information(self, *more: str, listed: tuple[str, ...] | None = None) -> str:
        """The heading of the Explorer's text output."""
        data = self.data
        names = data.names if listed is None else listed
        if len(names) >= _MOST_NAMES_LISTED:
            names = ("[list of attributes omitted]",)
        lines = [
            "=== Run information ===",
            "",
            *self.scheme_lines(),
            f"Relation:     {data.relation}",
            f"Instances:    {len(data)}",
            f"Attributes:   {len(data.attributes)}",
            *(f"              {name}" for name in names),
            *more,
            *map(str, left_out_notes(self.training_data())),
        ]
        return "\n".join(lines) + "\n"


def with_fixes(method: _Method) -> _Method:
    """For a request's method that may refuse: the fixes are then tried on the whole request."""

    @wraps(method)
    def fixed(request: Request, *arguments: object) -> object:
        with request.fixing():
            return method(request, *arguments)

    return cast(_Method, fixed)


@dataclass(frozen=True, eq=False, kw_only=True)
class Result(Stored, tag="result/1"):
    """What a run gave. `print(result)` shows Weka's text."""

    request: Request
    model: Model
    headline: Message  # for the result list: "96% correct"
    text: str  # in the Explorer's layout
    views: tuple[View, ...] = ()  # the first appears beside the text
    figures: tuple[NamedValue, ...] = ()  # for comparing results in one table
    offers: tuple[Offer, ...] = ()
    unconverged: tuple[Message, ...] = ()  # the solvers that stopped short; `text` ends with them
    advice: Advice | None = None  # where it found nothing of use

    def __str__(self) -> str:
        return self.text


_Request = TypeVar("_Request", bound=Request)
_Result = TypeVar("_Result", bound=Result)


def checking_convergence(run: Callable[[_Request], _Result]) -> Callable[[_Request], _Result]:
    """Makes the result of a `run` say which solvers, in it or in its filters, did not converge."""

    @wraps(run)
    def checked(request: _Request) -> _Result:
        with convergence.collecting() as notes:
            for note in request.unconverged:
                convergence.report(note)
            result = run(request)
        if not notes:
            return result
        return replace(
            result,
            headline=convergence.marked(result.headline),
            text="\n".join([result.text, *map(str, notes), ""]),
            unconverged=tuple(notes),
        )

    return checked


@dataclass(frozen=True, eq=False, kw_only=True)
class IgnoringRequest(Request):
    """A request that uses every attribute, the class included, unless it is ignored."""

    ignored: tuple[int, ...] = ()

    @property
    def left_out(self) -> list[int]:
        return sorted({self.data.index_of(column) for column in self.ignored})

    @with_fixes
    def training_data(self) -> Dataset:
        return self.scheme.prepared(self.data.with_class(None).without(self.left_out))

    def on(self, scheme: Scheme, data: Dataset) -> Self:
        names = {self.data.names[column] for column in self.ignored}
        ignored = tuple(column for column, name in enumerate(data.names) if name in names)
        return replace(self, scheme=scheme, data=data, ignored=ignored)

    def heading(self, *more: str) -> str:
        """`run_information`, with the ignored attributes listed apart."""
        ignored = [f"              {self.data.names[column]}" for column in self.left_out]
        lines = ["Ignored:", *ignored, *more] if ignored else more
        return self.run_information(*lines, listed=self.data.without(self.left_out).names)
