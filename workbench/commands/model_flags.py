"""The flags that save and load a model, and label a file with it."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from algorithms.core import convergence
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data import notes
from algorithms.data.dataset import Dataset
from algorithms.data.loading import load
from algorithms.filters.history import class_name, prepare
from algorithms.schemes.scheme import Scheme
from workbench.commands.flags import FILTER, Flag, FlagValues, class_choice

if TYPE_CHECKING:
    from algorithms.runs.predictor import Predictor

MODEL_FLAGS = (
    Flag("-d", "FILE", N_("Save the model, with the filters that its data went through")),
    Flag("-l", "FILE", N_("Load a saved model instead of training one")),
    Flag("--labelled", "FILE", N_("Save the rows of -T with their predictions")),
    Flag("--already-filtered", "", N_("The rows of -T have been through the filters already")),
)


def load_predictor(scheme: Scheme, flags: FlagValues) -> "Predictor":
    from algorithms.storage.models import load_model

    predictor = load_model(flags["-l"])
    if predictor.scheme.family != scheme.family:
        raise PukekoError(
            Message(
                "{path} holds a model of {saved}. Run that scheme instead.",
                path=flags["-l"],
                saved=predictor.scheme.name,
            )
        )
    if FILTER.flag in flags:
        raise PukekoError(Message("A saved model brings its own filters. Leave out --filter."))
    if "-c" in flags and not _names_its_class(predictor, flags):
        own = class_name(predictor.model.header)
        raise PukekoError(
            Message("This model predicts {name}, and -c cannot change that.", name=own)
            if own
            else Message("This model has no class. Leave out -c.")
        )
    for note in predictor.unconverged:
        convergence.report(note)
    return predictor


def write_model_files(predictor: Callable[[], "Predictor"], flags: FlagValues) -> None:
    """Write the files that `-d` and `--labelled` ask for."""
    if "--labelled" in flags and "-T" not in flags:
        raise PukekoError(Message("Name the rows to label with -T FILE."))
    if "-d" in flags:
        from algorithms.storage.models import save_model

        save_model(predictor(), flags["-d"])
    if "--labelled" in flags:
        from algorithms.data.saving import save

        save(predictor().label(load(flags["-T"]), flags.already_filtered), flags["--labelled"])


@notes.untold()  # the test itself tells the notes on its file
def _names_its_class(predictor: "Predictor", flags: FlagValues) -> bool:
    """Handouts repeat `-c` with `-l`. A position counts in the model's columns or the test set."""

    def names_it(table: Dataset) -> bool:
        with suppress(PukekoError):
            chosen = prepare(table, (), class_choice(flags["-c"], table)).data
            return class_name(chosen) == class_name(predictor.model.header)
        return False

    return names_it(predictor.raw_header) or ("-T" in flags and names_it(load(flags["-T"])))
