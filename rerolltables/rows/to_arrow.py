"""From NumPy to Arrow. This avoids `pyarrow.array`, whose import of pandas takes longer than most sweeps."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
import pyarrow as pa

from rerolltables.declare.columns import Column
from rerolltables.declare.kernel_rows import EncodedText
from rerolltables.engine.arrays import Array


def arrow_type(column: Column) -> pa.DataType:
    return {"text": pa.string(), "whole": pa.int64()}.get(column.style, pa.float64())


def to_arrow(values: Array | EncodedText, wanted: pa.DataType) -> pa.Array:
    """Convert numbers or encoded text. NaN becomes an empty cell."""
    if isinstance(values, EncodedText):
        return _texts(values.texts, values.codes)
    validity = None
    if values.dtype.kind == "f" and (missing := np.isnan(values)).any():
        validity, values = pa.py_buffer(np.packbits(~missing, bitorder="little")), np.where(missing, 0, values)
    data = np.ascontiguousarray(values, np.int64 if wanted == pa.int64() else np.float64)
    return pa.Array.from_buffers(wanted, len(data), [validity, pa.py_buffer(data)])


def _texts(words: Sequence[str], places: Array) -> pa.Array:
    if None in words:  # the vocabulary of an axis that may be empty
        is_empty = np.array([word is None for word in words])
        words, places = [word or "" for word in words], np.where(is_empty[places], np.nan, places)
    if len(places) and places.min() == places.max():
        word = words[int(places[0])].encode()
        offsets, text = len(word) * np.arange(len(places) + 1, dtype=np.int32), word * len(places)
        return pa.StringArray.from_buffers(len(places), pa.py_buffer(offsets), pa.py_buffer(text))
    encoded = [word.encode() for word in words]
    offsets = np.array([0, *accumulate(map(len, encoded))], np.int32)
    vocabulary = pa.StringArray.from_buffers(len(words), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded)))
    return vocabulary.take(to_arrow(places, pa.int64()))
