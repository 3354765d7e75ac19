"""The libraries that are slow to load, imported on first use, so that `--help` and `calc` are quick."""

import sys
from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any

__all__ = ["Array", "later", "load_pyarrow", "np", "pathlib", "pc", "pd", "pq"]


class _Deferred:
    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(import_module(self._module), name)


if TYPE_CHECKING:
    import pathlib

    import numpy as np
    import pandas as pd
    import pyarrow.compute as pc
    import pyarrow.parquet as pq

    from rerolltables.engine.arrays import Array
else:
    np, pd = _Deferred("numpy"), _Deferred("pandas")
    pc, pq = _Deferred("pyarrow.compute"), _Deferred("pyarrow.parquet")
    pathlib, Array = _Deferred("pathlib"), Any


def later(module: str, function: str) -> Callable[..., Any]:
    """A function of one of our modules that imports NumPy. The module is imported when the function is called."""
    return lambda *arguments: getattr(import_module(module), function)(*arguments)


def load_pyarrow() -> None:
    """Import pyarrow, and keep it from importing pandas, which doubles the start-up time.

    This is for the commands and the app, which never use pandas. pyarrow tries to import it once, when it first
    converts a Python value. pandas is hidden only during that conversion, so Dask, for one, can still import it later.
    """
    import pyarrow as pa

    finder = _NoPandas()
    sys.meta_path.insert(0, finder)
    try:
        pa.array([0])
    finally:
        sys.meta_path.remove(finder)


class _NoPandas:
    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name=name)
