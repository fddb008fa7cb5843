"""The jobs of building a tree by hand."""

from dataclasses import replace

from algorithms.classifiers.evaluate import HeldOut
from algorithms.classifiers.trees.j48 import J48
from algorithms.classifiers.trees.model import TreeModel
from algorithms.classifiers.trees.split_choices import SplitChoices
from algorithms.classifiers.trees.user_classifier import UserClassifier
from algorithms.evaluation.modes import PercentageSplit, split_rows
from algorithms.runs.classify import ClassifyRequest


def split_choices(request: ClassifyRequest, node: int | None) -> SplitChoices:
    """The test rows of a percentage split stay out of sight."""
    assert isinstance(request.scheme, UserClassifier)
    data = request.training_data()
    if isinstance(request.mode, PercentageSplit):
        data = data.take(split_rows(len(data), request.mode).train)
    return SplitChoices.at(request.scheme.train(data), data, node)


def j48_score(request: ClassifyRequest) -> tuple[float, int]:
    """Its accuracy under the same test, and its leaves."""
    request = replace(request, scheme=J48())
    model = request.train()
    assert isinstance(model, TreeModel)
    if isinstance(request.mode, HeldOut):
        return request.hold_out(request.mode).best.accuracy, model.leaf_count
    return request.test(model, request.supplied_rows).accuracy, model.leaf_count
