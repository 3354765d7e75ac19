"""Exact probability tables for dice rerolls.

The names in `__all__` are the public API. Every module inside the package is private.
"""

import importlib as _importlib
import typing as _typing

from rerolltables.errors import InputError
from rerolltables.tables.declare.catalog import SUMMARIES as _TABLES
from rerolltables.version import VERSION as _VERSION

if _typing.TYPE_CHECKING:
    from rerolltables.api import Blocks, blocks, build, calc, compare, pivot, plot, query, read, refresh, similar, write
    from rerolltables.tables.any_roll.check import check
    from rerolltables.tables.any_roll.contest import contest
    from rerolltables.tables.any_roll.outcomes import outcomes
    from rerolltables.tables.any_roll.totals import totals
    from rerolltables.tables.battles.battle import battle
    from rerolltables.tables.d20.strike import strike
    from rerolltables.tables.fights.fight import fight
    from rerolltables.tables.hands.hand import hand
    from rerolltables.tables.pools.fudge import fudge
    from rerolltables.tables.pools.fudge_advice import fudge_advice
    from rerolltables.tables.pools.fudge_totals import fudge_totals
    from rerolltables.tables.pools.pool import pool
    from rerolltables.tables.sequences.sequence import sequence
    from rerolltables.tables.single_dice.faces import faces
    from rerolltables.tables.single_dice.opposed import opposed
    from rerolltables.tables.single_dice.target import target
    from rerolltables.tables.single_dice.worth import worth
    from rerolltables.tables.wargames.attack import attack
    from rerolltables.tables.wargames.bucket import bucket
    from rerolltables.tables.wargames.equivalence import equivalence
    from rerolltables.tables.wargames.modifier import modifier

__version__ = _VERSION

__all__ = [
    "Blocks",
    "InputError",
    "attack",
    "battle",
    "blocks",
    "bucket",
    "build",
    "calc",
    "check",
    "compare",
    "contest",
    "equivalence",
    "faces",
    "fight",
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
    "refresh",
    "sequence",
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
        api = _importlib.import_module(f"{__name__}.api")
        return api.table_function(name) if name.replace("_", "-") in _TABLES else getattr(api, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
