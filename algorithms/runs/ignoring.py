"""A request that uses every attribute, the class included, unless it is ignored."""

from dataclasses import dataclass, replace
from typing import Self

from algorithms.data.dataset import Dataset
from algorithms.runs.base import Request, with_fixes
from algorithms.schemes.scheme import Scheme


@dataclass(frozen=True, eq=False, kw_only=True)
class IgnoringRequest(Request):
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
