"""A request that uses every attribute, the class included, unless it is ignored."""

from dataclasses import dataclass

from algorithms.data.dataset import Dataset
from algorithms.runs.base import Request
from algorithms.schemes.accepts import Refusal


@dataclass(frozen=True, eq=False, kw_only=True)
class IgnoringRequest(Request):
    ignored: tuple[int, ...] = ()

    @property
    def left_out(self) -> list[int]:
        return sorted({self.data.index_of(column) for column in self.ignored})

    def training_data(self) -> Dataset:
        try:
            return self.scheme.prepared(self.data.with_class(None).without(self.left_out))
        except Refusal:
            if self.left_out:
                # A fix names columns by position, so it must count the ignored ones too.
                self.scheme.checked(self.data.with_class(None))
            raise

    def heading(self, *more: str) -> str:
        """`run_information`, with the ignored attributes listed apart."""
        ignored = [f"              {self.data.names[column]}" for column in self.left_out]
        lines = ["Ignored:", *ignored, *more] if ignored else more
        return self.run_information(*lines, listed=self.data.without(self.left_out).names)
