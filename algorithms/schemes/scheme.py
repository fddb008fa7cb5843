"""A scheme is a set of options; a model is what it learns."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, NoReturn

from algorithms.core.arrays import Indices
from algorithms.core.messages import Message, PukekoError
from algorithms.core.stored import Stored
from algorithms.data import limits
from algorithms.data.dataset import Dataset
from algorithms.data.frames import Tabular, as_dataset
from algorithms.data.identifiers import left_out_notes
from algorithms.schemes.accepts import Accepts, Advice, Offer, Refusal
from algorithms.schemes.options import Option, Setting, settings_of
from algorithms.views.base import View
from algorithms.views.step import Step

_QUERIES_WORKED = 5


@dataclass(frozen=True, eq=False)
class Model(Stored, tag="model/1"):
    """Plain data with methods. `header` has the attributes that it was trained on, and no rows."""

    header: Dataset

    def text(self) -> str:
        """The model in Weka's layout."""
        return ""

    def views(self, data: Dataset) -> list[View]:
        """Its pictures and tables, the best first, given the rows that it was trained on."""
        return []

    def offers(self, data: Dataset) -> list[Offer]:
        """Schemes that follow on from this model in one click."""
        return []

    def advice(self, data: Dataset) -> Advice | None:
        """If it found nothing of use: why, and settings that are known to find more."""
        return None

    def rows_behind(self, data: Dataset, item: int) -> Indices:
        """The rows of `data` at a node of its tree, or behind a row of its table."""
        raise PukekoError(Message("This model does not say which rows lie behind it."))

    def __str__(self) -> str:
        return "".join(f"{note}\n" for note in left_out_notes(self.header)) + self.text()


@dataclass(frozen=True, eq=False)
class Unread(Model):
    """Stands for a saved model that could not be read, which is saved again as it was found."""

    cause: Message
    name: str  # of its payload among `entries`
    entries: dict[str, bytes]

    def text(self) -> NoReturn:
        raise PukekoError(self.cause)


@dataclass(frozen=True, eq=False, kw_only=True)
class Focus:
    """Which part of the working to show. Left empty: all of it, or its start on large data."""

    node: int | None = None  # of the model's Tree view
    row: int | None = None  # of `queries` if given, else of the training data
    step: int | None = None  # an iteration, a merge or a level
    queries: Dataset | None = None  # rows to predict, in the training layout

    def rows(self, data: Dataset) -> Iterator[tuple[int, Dataset]]:
        """The rows to work through, with their numbers: the chosen one, or else the first few."""
        source = data if self.queries is None else self.queries
        first = range(min(len(source), 1 if self.queries is None else _QUERIES_WORKED))
        for number in first if self.row is None else [self.row]:
            if 0 <= number < len(source):
                yield number, source.take([number])


@dataclass(frozen=True, kw_only=True)
class Scheme(Stored):
    """A frozen dataclass whose fields are its options, each annotated with an `Option`."""

    family: ClassVar[str]  # "classifier", "filter", "distance", ...
    summary: ClassVar[str]  # one sentence, marked with N_
    help: ClassVar[str] = ""  # a paragraph more, marked with N_
    accepts: ClassVar[Accepts] = Accepts()
    # The fields of `Focus` by which the window lets the user choose a part of its working.
    focuses: ClassVar[tuple[str, ...]] = ()
    # Weka's flags that change nothing here, each with the number of values that it takes.
    ignored_flags: ClassVar[Mapping[str, int]] = {}
    # The flag of the seed that a wrapper sets; empty where Weka's wrappers leave the seed alone.
    seed_flag: ClassVar[str] = "-S"

    def __post_init__(self) -> None:
        for setting in settings_of(type(self)):
            object.__setattr__(self, setting.field, setting.accept(getattr(self, setting.field)))
        self.check_options()

    @property
    def name(self) -> str:
        return type(self).__name__

    @property
    def seed_setting(self) -> Setting | None:
        """The option that a wrapper sets to give it other random numbers."""
        seeds = (x for x in settings_of(type(self)) if x.option.name.lower().endswith("seed"))
        return next((each for each in seeds if each.option.flag == self.seed_flag), None)

    @property
    def keeps_sparse(self) -> bool:
        """Whether it takes sparse data of any size, because it makes no dense table of it."""
        return False

    def check_options(self) -> None:
        """Raise a PukekoError for options that cannot go together."""

    def check(self, data: Dataset) -> None:
        """Raise a Refusal if the scheme cannot take the data. The window calls it, so be quick.

        The data may still have its identifiers, which are not among `data.inputs`.
        """
        self.accepts.check(self.name, data)
        self.check_sparse_size(data)

    def check_sparse_size(self, data: Dataset) -> None:
        rows, columns = len(data), len(data.attributes)
        if data.is_held_sparse and rows * columns > limits.MAX_CELLS and not self.keeps_sparse:
            raise Refusal(limits.too_large_dense(rows, columns))

    def prepared(self, table: Tabular) -> Dataset:
        """The table as this scheme trains on it: checked, and without its identifiers."""
        return self.checked(table).without_identifiers()

    def checked(self, table: Tabular) -> Dataset:
        """The table with all its columns, so that a refusal's fixes count them as the user does.

        Free text that the scheme cannot take becomes an identifier, unless it is all there is.
        """
        data = self.with_class(table)
        try:
            self.check(data)
        except Refusal:
            texts = [i for i in data.inputs if data.attributes[i].is_free_text]
            if len(texts) in (0, len(data.inputs)):
                raise
            data = data.with_identifiers(*texts)
            self.check(data)
        return data

    def with_class(self, table: Tabular) -> Dataset:
        """The table with its default class, if it has none and this scheme needs one."""
        data = as_dataset(table)
        return data.with_default_class() if self.accepts.target else data

    def working(self, data: Dataset, model: Any, focus: Focus) -> Iterator[Step]:
        """The calculation behind `model`, made on demand by the functions that the fit calls."""
        return iter(())


@dataclass(frozen=True, kw_only=True)
class UnknownScheme(Scheme):
    """A saved command line that this copy cannot read, as when an add-on has been removed."""

    family = "unknown"

    line: Annotated[str, Option("", "line", "")] = ""

    @property
    def name(self) -> str:
        return self.line.partition(" ")[0].rpartition(".")[2]

    def check(self, data: Dataset) -> NoReturn:
        raise PukekoError(
            Message(
                "The file needs {name}, which this copy of Pukeko does not have.", name=self.name
            )
        )
