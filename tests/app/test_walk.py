"""A random walk over every page. SEEDS=0..40 walks for longer, and `-rP` shows the longest wait of each walk."""

import os
import random

import pytest

from rerolltables.tables.kinds import KINDS
from tests.app.walk import Walk

FIRST, _, STOP = os.environ.get("SEEDS", "0..1").rpartition("..")
STEPS = 20 if "SEEDS" in os.environ else 7


@pytest.mark.parametrize("name", [None, *KINDS])
@pytest.mark.parametrize("seed", range(int(FIRST or 0), int(STOP)))
def test_a_page_holds_up_to_random_use(app, new_tab, run, name, seed):
    walk = Walk(new_tab, app.address, name, random.Random(f"{name} {seed}"), run)
    walk.take(STEPS)
    print(f"The longest wait was {walk.longest_wait:.2f} s.")
