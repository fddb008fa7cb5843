"""The flags that save and load a model, and label a file with it."""

from collections.abc import Callable

from algorithms.core import convergence
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.loading import load
from algorithms.data.saving import save
from algorithms.runs.predictor import Predictor
from algorithms.schemes.scheme import Scheme
from workbench.commands.flags import Flag, FlagValues

MODEL_FLAGS = (
    Flag("-d", "FILE", N_("Save the model, with the filters that its data went through")),
    Flag("-l", "FILE", N_("Load a saved model instead of training one")),
    Flag("--labelled", "FILE", N_("Save the rows of -T with their predictions")),
    Flag("--already-filtered", "", N_("The rows of -T have been through the filters already")),
)


def load_predictor(scheme: Scheme, flags: FlagValues) -> Predictor:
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
    for note in predictor.unconverged:
        convergence.report(note)
    return predictor


def write_model_files(predictor: Callable[[], Predictor], flags: FlagValues) -> None:
    """Write the files that `-d` and `--labelled` ask for."""
    if "--labelled" in flags and "-T" not in flags:
        raise PukekoError(Message("Name the rows to label with -T FILE."))
    if "-d" in flags:
        from algorithms.storage.models import save_model

        save_model(predictor(), flags["-d"])
    if "--labelled" in flags:
        save(predictor().label(load(flags["-T"]), flags.already_filtered), flags["--labelled"])
