"""Held-out scores with a filter that leaks the class fitted on each training part alone.

A filter that reads the class or copies rows, applied to all the data, shows every fold its own
test rows. Weka's Explorer scores that as it is.
"""

from collections.abc import Sequence

from algorithms.classifiers.base import Classifier
from algorithms.classifiers.evaluate import HeldOut, pooled_predictions
from algorithms.core.arrays import Floats
from algorithms.core.messages import Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.evaluation.modes import Fold
from algorithms.evaluation.predictions import Predictions, prior_of
from algorithms.filters.base import Applied
from algorithms.filters.history import replay, with_class_named


def leaking_steps(history: Sequence[Applied]) -> Sequence[Applied]:
    """The steps from the first one that `leaks_target` on."""
    first = next((i for i, step in enumerate(history) if step.scheme.leaks_target), len(history))
    return history[first:]


def fair_predictions(
    scheme: Classifier, data: Dataset, steps: Sequence[Applied], mode: HeldOut
) -> Predictions:
    """Test on the rows as they were before `steps`, which made `data` of them."""
    target = data.class_attribute
    source = with_class_named(steps[0].before, target.name)

    def test(fold: Fold) -> tuple[Floats, Floats]:
        training, held_out = source.take(fold.train), source.take(fold.test)
        for step in steps:
            training, held_out = _refit(step, training, held_out)
        training = with_class_named(training, target.name)
        if training.class_index is None or training.class_attribute != target:
            raise PukekoError(Message("The filters give each training part a different class."))
        model = scheme.fit(training)
        return model.probabilities(held_out), prior_of(training)

    return pooled_predictions(source, replay(steps, source).with_class(target.name), mode, test)


def _refit(step: Applied, training: Dataset, held_out: Dataset) -> tuple[Dataset, Dataset]:
    if step.scheme.names_rows:
        raise PukekoError(Message("Rows were edited by hand after the filter."))
    name = None if step.before.class_index is None else step.before.class_attribute.name
    training = step.scheme.prepared(with_class_named(training, name))
    fitted = step.scheme.train(training)
    return fitted.transform_training(training), fitted.apply(held_out)
