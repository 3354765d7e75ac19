"""A kernel's arrays as the cells of an Arrow table."""

import numpy as np
import pyarrow as pa

from rerolltables.engine.arrays import Array
from rerolltables.tables.declare.columns import Column
from rerolltables.tables.declare.kernel_rows import EncodedText


def arrow_type(column: Column) -> pa.DataType:
    return {"text": pa.string(), "whole": pa.int64()}.get(column.style, pa.float64())


def to_arrow(values: Array | EncodedText, wanted: pa.DataType) -> pa.Array:
    """Convert numbers or encoded text. NaN becomes an empty cell."""
    if isinstance(values, EncodedText):
        texts = pa.array(values.texts, pa.string())
        is_constant = len(values.codes) and values.codes.min() == values.codes.max()
        if is_constant:
            return pa.repeat(texts[int(values.codes[0])], len(values.codes))
        return texts.take(to_arrow(values.codes, pa.int64()))
    if values.dtype.kind == "f" and (missing := np.isnan(values)).any():
        return pa.array(values, mask=missing).cast(wanted, safe=False)
    return pa.array(np.ascontiguousarray(values, np.int64 if wanted == pa.int64() else np.float64))
