"""Datasets to and from pandas, which is imported only when a DataFrame is in play."""

from datetime import time
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.data.identifiers import with_roles

if TYPE_CHECKING:
    import pandas as pd

Tabular: TypeAlias = "Dataset | pd.DataFrame"


def as_dataset(table: Tabular) -> Dataset:
    return table if isinstance(table, Dataset) else from_frame(table)


def from_frame(frame: "pd.DataFrame", relation: str = "data") -> Dataset:
    """Numbers, dates and times keep their kind; text, booleans and categories become nominal.

    Identifiers, free text and the default class are found as in a file. A category stays nominal.

    Args:
        frame: Its index is left out.
        relation: The name that results give the table.
    """
    import pandas as pd

    pairs = [_from_series(str(name), series) for name, series in frame.items()]
    attributes = tuple(attribute for attribute, _ in pairs)
    columns = tuple(column for _, column in pairs)
    typed = [
        str(name) for name, kind in frame.dtypes.items() if isinstance(kind, pd.CategoricalDtype)
    ]
    return with_roles(Dataset(attributes, columns, np.ones(len(frame)), relation=relation), typed)


def to_frame(data: Dataset) -> "pd.DataFrame":
    """A DataFrame in which nominal attributes are categories, and missing cells are NaN.

    Args:
        data: Its weights and the roles of its columns are left out.
    """
    import pandas as pd

    columns: dict[str, Any] = {}
    for index, attribute in enumerate(data.attributes):
        if attribute.kind is Kind.NUMERIC:
            columns[attribute.name] = data.columns[index]
        elif attribute.is_time:
            columns[attribute.name] = data.columns[index].astype("timedelta64[ms]")
        elif attribute.kind is Kind.DATE:
            columns[attribute.name] = data.columns[index].astype("datetime64[ms]")
        else:
            labels = pd.Categorical.from_codes(data.codes(index), pd.Index(attribute.labels))
            columns[attribute.name] = labels if attribute.is_nominal else labels.astype("str")
    return pd.DataFrame(columns)


def _from_series(name: str, series: "pd.Series[Any]") -> tuple[Attribute, Floats]:
    import pandas as pd

    series = series.infer_objects()
    if pd.api.types.infer_dtype(series) == "time":
        return _from_series(name, pd.to_timedelta(series.map(time.isoformat, na_action="ignore")))
    if series.dtype.kind == "m":
        spans = series.to_numpy("timedelta64[ms]")
        return Attribute.time(name), np.where(np.isnat(spans), np.nan, spans.astype(np.int64))
    if pd.api.types.is_datetime64_any_dtype(series):
        moments = series.dt.tz_localize(None).to_numpy("datetime64[ms]")
        values = np.where(np.isnat(moments), np.nan, moments.astype(np.int64))
        return Attribute(name, Kind.DATE), values
    if pd.api.types.is_numeric_dtype(series) and not pd.api.types.is_bool_dtype(series):
        return Attribute(name), series.to_numpy(np.float64, na_value=np.nan, copy=True)
    labels: Any
    if isinstance(series.dtype, pd.CategoricalDtype):
        codes, labels = series.cat.codes.to_numpy(), series.cat.categories
    else:
        codes, labels = series.astype("str").factorize()
    return Attribute.nominal(name, map(str, labels)), np.where(codes < 0, np.nan, codes)
