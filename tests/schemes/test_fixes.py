import pandas as pd
import pytest

from algorithms.data.frames import as_dataset
from algorithms.schemes.accepts import Refusal
from algorithms.schemes.command_line import parse_scheme


def fixes(command, data):
    with pytest.raises(Refusal) as refused:
        parse_scheme(command).fit(data)
    return refused.value.fixes


@pytest.mark.parametrize("codes", [[0, 1], [1, 2, 3, 5, 6, 7]])
def test_a_class_of_codes_keeps_a_label_for_each(codes):
    rows = 4 * len(codes)
    data = as_dataset(pd.DataFrame({"shop": list("ab") * (rows // 2), "type": codes * 4}))

    made = parse_scheme(fixes("J48", data)[0].command).apply(data)

    assert made.attributes[-1].labels == tuple(map(str, codes))
