import os
import sys
from pathlib import Path

import pandas as pd
import pytest

import rerolltables
from rerolltables.tables import KINDS

ROOT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-m", "rerolltables"]

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, limits or terminals")


def function_of(name):
    return getattr(rerolltables, name.replace("-", "_"))


def compute(name, rows, **options):
    """Each of these rows of a table, paired with its results."""
    answers = function_of(name)(rows_from=pd.DataFrame(rows), **options).to_dict("records")
    return zip(rows, answers, strict=True)


def small(name):
    """Keywords for a small table of this kind."""
    dice = {"offense_die": "100,200", "offense_rerolls": "-1..1", "defense_die": "100,400", "defense_rerolls": "0,2"}
    return {
        "opposed": dice | {"points": True},
        "worth": dice,
        "target": {"offense_die": "50,100", "offense_rerolls": "0,0.5", "target": "0..120:40"},
        "bucket": {"dice": "2,3", "needed": "1..4", "target": 4, "budget": "1,all"},
    }.get(name, {})


every_table = pytest.mark.parametrize("name", KINDS)
