"""Text that k-means and EM share: Weka's table of attributes by clusters, and equations."""

from collections.abc import Iterator, Sequence

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.messages import Message, Translatable
from algorithms.data.dataset import Dataset
from algorithms.views.printing import display_width, pad_left, pad_right

_WIDEST_NUMBER = 24


def name_width(header: Dataset, label_indent: int) -> int:
    names = (display_width(name) + 2 for name in ("Attribute", *header.names))
    labels = (display_width(x) + label_indent for each in header.attributes for x in each.labels)
    return max(*names, *labels)


def number_width(numbers: Floats) -> int:
    """The room for the largest of these with four decimals."""
    return min(len(f"{np.fmax.reduce(np.abs(numbers), axis=None, initial=0):.4f}"), _WIDEST_NUMBER)


def table_lines(
    heading: Sequence[Sequence[str]],
    body: Sequence[Sequence[str]],
    widths: tuple[int, int],
    rule: int,
) -> Iterator[str]:
    """The rule is as long as Weka's, but a cell too wide for Weka's columns widens ours."""
    rows = [*heading, *body]
    width = max(widths[1], *(display_width(text) + 1 for row in rows for text in row[1:]))
    for number, (name, *cells) in enumerate(rows):
        if number == len(heading):
            yield "=" * rule
        yield (pad_right(name, widths[0]) + "".join(pad_left(x, width) for x in cells)).rstrip()


def equation(name: Translatable, worked: str) -> Message:
    return Message("{name} = {sum}", name=name, sum=worked)
