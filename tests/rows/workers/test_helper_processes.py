import pickle
import threading
from contextlib import contextmanager
from functools import wraps

import numpy as np
import pandas as pd
import psutil
import pytest

import rerolltables as rt
from rerolltables.remarks import listening
from rerolltables.rows.sweep import Sweep
from rerolltables.tables.kinds import KINDS
from tests.helpers import every_table, small

MANY_BLOCKS = {"die": "1..160", "rerolls": "-2..2"}


@contextmanager
def blocks_from_helpers(monkeypatch):
    """Give a list that gains the length of each block that a helper process computes. Any warning is a failure.

    This process could finish a small table before a helper has started, so it computes nothing until a helper has
    answered or failed. The patches do not reach the helpers, which import the package afresh.
    """
    compute, assemble = Sweep._results, Sweep._table
    computed_here, from_helpers, heard = [], [], []
    helper_reported = threading.Event()

    @wraps(compute)  # a method is sent to the helpers by its name
    def compute_here(sweep, number, rows):
        helper_reported.wait(timeout=120)
        helper_reported.set()  # after a timeout, do not wait again
        computed_here.append(rows)
        return compute(sweep, number, rows)

    def assemble_and_count(sweep, rows, results):
        if not any(rows is other for other in computed_here):
            from_helpers.append(len(rows))
            helper_reported.set()
        return assemble(sweep, rows, results)

    def hear(text):
        heard.append(text)
        helper_reported.set()

    with monkeypatch.context() as patch, listening(hear):
        patch.setattr(Sweep, "_results", compute_here)
        patch.setattr(Sweep, "_table", assemble_and_count)
        yield from_helpers
    assert heard == []


@pytest.mark.parametrize(
    ("function", "axes"),
    [(rt.opposed, {"offense_die": "1..100", "modifier": 3}), (rt.equivalence, MANY_BLOCKS)],
    ids=["opposed", "equivalence"],
)
def test_helpers_do_some_of_the_work_and_the_rows_are_the_same(function, axes, monkeypatch):
    monkeypatch.setattr(KINDS["opposed"], "block_rows", 20_000)
    alone = function(**axes, jobs=1)
    with blocks_from_helpers(monkeypatch) as from_helpers:
        shared = function(**axes, jobs=3)
    assert sum(from_helpers) > 0
    pd.testing.assert_frame_equal(shared, alone, check_exact=True)


def test_blocks_add_up_to_the_table():
    whole = rt.equivalence(**MANY_BLOCKS, jobs=1)
    pd.testing.assert_frame_equal(pd.concat(rt.blocks("equivalence", **MANY_BLOCKS)), whole)


def test_a_helper_process_that_dies_is_reported_and_costs_no_rows(monkeypatch):
    monkeypatch.setattr(KINDS["opposed"], "block_rows", 50_000)
    before, blocks, heard = set(psutil.Process().children()), [], []
    with listening(heard.append):
        for block in rt.blocks("opposed", offense_die="1..400", jobs=2):
            blocks.append(block.offense_die)
            if len(blocks) == 1:
                (helper,) = set(psutil.Process().children()) - before
                helper.kill()
    assert len(heard) == 1 and "a helper process failed (status " in heard[0]
    assert np.array_equal(pd.concat(blocks), np.arange(1, 401).repeat(2420))
    assert set(psutil.Process().children()) <= before


@every_table
def test_every_table_can_be_sent_to_a_helper(name):
    sweep = rt.blocks(name, **small(name))._stream.source
    assert pickle.loads(pickle.dumps(sweep)).block(0) == sweep.block(0)
