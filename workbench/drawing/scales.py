"""The range and the ticks of one axis."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.messages import Translatable
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.timestamps import LONGEST_TIME, round_time_step, time_text
from algorithms.views.plot import span_of
from workbench.drawing.geometry import Span

_DAY = 86_400_000
# In milliseconds. Python's calendar runs from the year 1 to 9999, and ticks may fall outside.
_FIRST_MOMENT, _LAST_MOMENT, _LEAST_TIME = -3e13, 2e14, 10_000


@dataclass(frozen=True)
class Scale:
    span: Span
    label: Translatable = ""
    names: Sequence[Translatable] = ()  # for the positions 0, 1, 2, ...
    hidden: bool = False
    whole: bool = False  # whether only whole numbers make sense
    dates: bool = False
    times: bool = False
    grid: bool = True
    other_labels: Sequence[str] = ()  # those that a shortened `label` must differ from
    spacing: float = 14.0  # the fewest pixels between names down the side

    def ticks(self, span: Span, pixels: float, spacing: float) -> tuple[list[float], list[str]]:
        """The places and texts of ticks that are about `spacing` pixels apart, or more."""
        from matplotlib.ticker import MaxNLocator

        low, high = sorted(span)
        most = max(int(pixels / spacing), 2)
        if self.hidden:
            return [], []
        if self.names:
            inside = range(max(math.ceil(low), 0), min(math.floor(high) + 1, len(self.names)))
            kept = inside[:: max(math.ceil(len(inside) / most), 1)]
            return list(map(float, kept)), [str(self.names[place]) for place in kept]
        if self.times and max(-low, high) < LONGEST_TIME:
            return _clock_ticks(low, high, most)
        if self.dates and _FIRST_MOMENT < low < high - _LEAST_TIME < _LAST_MOMENT:
            return _calendar_ticks(low, high, most)
        locator = MaxNLocator(most, steps=[1, 2, 5, 10], integer=self.whole)
        steps = list(map(float, locator.tick_values(low, high)))
        slack = (high - low) * 1e-9
        places = [place for place in steps if low - slack <= place <= high + slack]
        to_text = _tick_formatter(steps[1] - steps[0], max(abs(low), abs(high)))
        return places, list(map(to_text, places))


def _clock_ticks(low: float, high: float, most: int) -> tuple[list[float], list[str]]:
    step = round_time_step((high - low) / most)
    places = [step * at for at in range(math.ceil(low / step), math.floor(high / step) + 1)]
    places = places or [(low + high) / 2]
    return places, [time_text(place, "s" if step < 60_000 else "m") for place in places]


def _calendar_ticks(low: float, high: float, most: int) -> tuple[list[float], list[str]]:
    """Ticks at round dates, written without the part that is the same in all."""
    from matplotlib.dates import AutoDateLocator, num2date

    locator: Any = AutoDateLocator(minticks=2, maxticks=12)  # type: ignore[no-untyped-call]
    days = locator.tick_values(*num2date([low / _DAY, high / _DAY]))  # type: ignore[no-untyped-call]
    moments = np.round(days * _DAY)
    moments = moments[(low <= moments) & (moments <= high)]
    moments = moments[:: math.ceil(len(moments) / most) or 1]
    texts = [str(at)[:19].replace("T", " ") for at in moments.astype("datetime64[ms]")]
    for ending in (":00", " 00:00", "-01", "-01"):
        if not all(text.endswith(ending) for text in texts):
            break
        texts = [text.removesuffix(ending) for text in texts]
    return moments.tolist(), texts


def _tick_formatter(step: float, largest: float) -> Callable[[float], str]:
    """Write ticks with just the digits that tell them apart."""
    power = math.floor(math.log10(step * 1.001)) if step > 0 else 0
    if 1e-4 <= largest < 1e7:
        spec = f"z.{max(-power, 0)}f"
    else:
        spec = f"z.{max(math.floor(math.log10(largest)) - power, 0) + 1}g"
    return lambda value: format(value if abs(value) > step / 1e6 else 0, spec).replace("-", "−")


def attribute_scale(attribute: Attribute, values: Floats, margin: float = 0.05) -> Scale:
    if not attribute.is_numeric:
        return Scale((-0.5, max(len(attribute.labels), 1) - 0.5), attribute.name, attribute.labels)
    dates = attribute.kind is Kind.DATE
    return Scale(span_of([values], margin), attribute.name, dates=dates, times=attribute.is_time)
