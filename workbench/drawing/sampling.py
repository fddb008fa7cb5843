"""As many of a Scatter's rows as a crowded picture can show."""

from dataclasses import replace

import numpy as np
from matplotlib.colors import to_rgb

from algorithms.core.arrays import Floats
from algorithms.core.messages import _
from algorithms.views.plot import Scatter, span_of
from workbench.drawing.frame import Span
from workbench.drawing.scatter import colouring
from workbench.drawing.scatter_points import PLAIN, Look, colour_column, positions
from workbench.drawing.sheet import Key, Sheet


class Sample:
    """The same random rows every time, coloured. Making one writes the sheet's legend."""

    def __init__(self, sheet: Sheet, view: Scatter, look: Look, most: int) -> None:
        self._look, count = look, len(view.data)
        rows = np.sort(np.random.default_rng(0).choice(count, min(count, most), replace=False))
        self.class_index = colour_column(view, look)
        self.data = view.data.take(rows.astype(np.int32))
        self.selected = None if look.selected is None else look.selected[rows]
        column = PLAIN if self.class_index is None else self.class_index
        self.rgba, keys, self.ramp = colouring(sheet, replace(view, data=self.data), column)
        self.rgba[:, 3] = 0.75 if self.selected is None else np.where(self.selected, 1, 0.3)
        if self.selected is not None:
            self.rgba[~self.selected, :3] = to_rgb(sheet.theme.rule)
        if count > most:
            told = _("a sample of {shown} of {count} rows", shown=most, count=count)
            keys.insert(0, Key(told, sheet.theme.paper))
        sheet.legend(keys)

    def span(self, column: int) -> Span:
        attribute = self.data.attributes[column]
        if attribute.is_numeric:
            return span_of([self.data.columns[column]], 0)
        return -0.5, max(len(attribute.labels), 1) - 0.5

    def shares(self, column: int, side: int = 0) -> Floats:
        """How far along the attribute's range each row lies, from 0 to 1."""
        low, high = self.span(column)
        return (positions(self.data, column, side, self._look.jitter) - low) / (high - low)
