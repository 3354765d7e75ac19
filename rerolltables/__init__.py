"""Exact probability tables for dice rerolls.

The names in `__all__` are the public API. Every module inside the package is private.
"""

import importlib as _importlib
import typing as _typing

from rerolltables.declare.catalog import SUMMARIES as _TABLES
from rerolltables.errors import InputError
from rerolltables.version import VERSION as _VERSION

if _typing.TYPE_CHECKING:
    from rerolltables.api import Blocks, blocks, build, calc, compare, pivot, plot, query, read, similar, write
    from rerolltables.tables.attack import attack
    from rerolltables.tables.bucket import bucket
    from rerolltables.tables.check import check
    from rerolltables.tables.contest import contest
    from rerolltables.tables.equivalence import equivalence
    from rerolltables.tables.faces import faces
    from rerolltables.tables.fudge import fudge
    from rerolltables.tables.fudge_advice import fudge_advice
    from rerolltables.tables.fudge_totals import fudge_totals
    from rerolltables.tables.hand import hand
    from rerolltables.tables.modifier import modifier
    from rerolltables.tables.opposed import opposed
    from rerolltables.tables.outcomes import outcomes
    from rerolltables.tables.pool import pool
    from rerolltables.tables.strike import strike
    from rerolltables.tables.target import target
    from rerolltables.tables.totals import totals
    from rerolltables.tables.worth import worth

__version__ = _VERSION

__all__ = [
    "Blocks",
    "InputError",
    "attack",
    "blocks",
    "bucket",
    "build",
    "calc",
    "check",
    "compare",
    "contest",
    "equivalence",
    "faces",
    "fudge",
    "fudge_advice",
    "fudge_totals",
    "hand",
    "modifier",
    "opposed",
    "outcomes",
    "pivot",
    "plot",
    "pool",
    "query",
    "read",
    "similar",
    "strike",
    "target",
    "totals",
    "worth",
    "write",
]

if not _typing.TYPE_CHECKING:  # so that a type checker still reports a misspelled name

    def __getattr__(name: str) -> object:
        """Import a public name when it is first used, so that a command loads only the tables that it needs."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = f"tables.{name}" if name.replace("_", "-") in _TABLES else "api"
        return getattr(_importlib.import_module(f"{__name__}.{module}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
