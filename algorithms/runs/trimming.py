"""Taking out of a model what it knows of the columns that it never reads."""

from dataclasses import fields, replace
from typing import Any, TypeVar

from algorithms.classifiers.base import ClassifierModel
from algorithms.classifiers.meta.filtered import FilteredModel
from algorithms.core.rewriting import contents, rewritten
from algorithms.data.dataset import Dataset
from algorithms.filters.base import FittedFilter, Names, blanked
from algorithms.schemes.scheme import Model, Scheme

_Model = TypeVar("_Model", bound=Model)


def trimmed(model: _Model) -> _Model:
    """The model with its filters, however deep, reduced to what new rows need."""

    def trim(value: Any) -> Any:
        if isinstance(value, FilteredModel):
            value = replace(value, filter=value.filter.for_later_rows(_unread_after(value)))
        if isinstance(value, ClassifierModel) and (unread := unread_by(value)):
            value = replace(value, header=blanked(value.header, unread))
        return value

    return rewritten(model, trim, (Dataset, Scheme, FittedFilter))


def unread_by(model: Model) -> Names:
    """The attributes of its header that count for nothing."""
    if isinstance(model, FilteredModel):
        return model.filter.unread(_unread_after(model))
    unread = [unread_by(member) for member in members_of(model)]
    return frozenset.intersection(*unread) if unread else frozenset()


def _unread_after(model: FilteredModel) -> Names:
    """The outputs of its filter that count for nothing."""
    return unread_by(model.inner).union(each.name for _place, each in model.inner.header.left_out)


def members_of(model: Model) -> list[ClassifierModel]:
    """The models to which it hands its rows as they are."""
    parts = [getattr(model, field.name) for field in fields(model)]
    return [
        each
        for each in contents(parts, (Model, Dataset, Scheme))
        if isinstance(each, ClassifierModel) and each.header.names == model.header.names
    ]
