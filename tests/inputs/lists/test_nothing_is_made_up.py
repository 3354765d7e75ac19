"""Taking a column or a cell from a good list gives a refusal, a bad row, or a neutral value that is noted."""

import random

import pandas as pd
import pytest

import rerolltables as rt
from rerolltables.tables.kinds import KINDS
from tests.helpers import every_table, function_of

# For each table, two values of each axis that a list can give. None is the table's own example.
OFFENSE = {"offense_die": (130, 170), "offense_rerolls": (6, 7)}
DEFENSE = {"defense_die": (130, 170), "defense_rerolls": (6, 7)}
POOL = {"dice": (3, 5), "skill": (5, 6)}
WARGAME_DIE = {
    "die": (8, 12),
    "target": (11, 12),
    "rerolls": (4, 5),
    "modifier": (4, 5),
    "naturals": ("both", "one_fails"),
}
VALUES = {
    "opposed": OFFENSE | DEFENSE | {"modifier": (1, 2)},
    "worth": OFFENSE | DEFENSE,
    "target": OFFENSE | {"target": (11, 12), "modifier": (1, 2)},
    "faces": {"die": (3, 5), "rerolls": (4, 5)},
    "equivalence": {"die": (3, 5), "rerolls": (4, 5)},
    "modifier": WARGAME_DIE | {"rule": ("ones", "push")},
    "bucket": WARGAME_DIE | {"dice": (21, 22), "needed": (0, 21), "rule": ("best", "push"), "budget": (1, 2)},
    "fudge": POOL | {"strategy": ("risky", "repeatable"), "modifier": (1, 2)},
    "fudge-totals": POOL | {"strategy": ("risky", "conservative")},
    "fudge-advice": POOL,
    "pool": POOL | {"die": (3, 4), "strategy": ("risky", "repeatable")},
    "check": {"roll": ("d12", "d8"), "rerolls": (2, 3), "target": (4, 5), "modifier": (1, 2)},
    "contest": {
        "offense": ("d12", "d8"),
        "defense": ("d12", "d8"),
        "defense_rerolls": (2, 3),
        "offense_rerolls": (2, 3),
    },
    "totals": {"roll": ("d12", "d8"), "rerolls": (2, 3)},
    "outcomes": {"roll": ("d12", "d8"), "rerolls": (2, 3), "modifier": (1, 2)},
    "hand": {"roll": ("3d4", "4d4"), "goal": ("set>=2", "run>=3"), "rerolls": (3, 4), "limit": ("1", "2")},
    "sequence": {"steps": ("3+ then 4+", "3 times 5+"), "rerolls": (4, 5), "needed": ("1", "2"), "works": (3, 4)},
    "fight": {"attack": ("3", "8"), "damage": ("d4", "d10"), "attacks": (2, 3), "defense": ("9", "11"), "hp": (7, 9)},
    "strike": {"bonus": ("3", "8"), "damage": ("d4", "d10"), "attacks": (2, 3), "crit": (18, 19), "armor": (8, 22)},
    "attack": {
        **{"attackers": (2, 3), "attacks": ("2", "3"), "hit": (2, 3), "strength": (5, 6), "ap": (1, 2)},
        **{"damage": ("2", "3"), "keywords": ("blast", "lethal hits"), "toughness": (5, 6), "save": (2, 3)},
        **{"invulnerable": (4, 5), "ward": (5, 6), "wounds": (2, 3), "models": (3, 5)},
    },
}
# What may stand in for a missing value, written out here so that the declarations cannot vouch for themselves.
NEUTRAL = {
    **{"modifier": 0, "attackers": 1, "invulnerable": 7, "ward": 7, "keywords": "none", "crit": 20, "limit": "any"},
    **{"naturals": "off", "budget": None, "defense_rerolls": 0, "rerolls": 0, "works": 1, "needed": "all"},
}
ALSO_NEUTRAL = {"strike": {"attacks": 1}, "fight": {"attacks": 1}, "modifier": {"rule": "failed"}} | {
    name: {"dice": 4} for name in ("fudge", "fudge-totals", "fudge-advice")
}
# The only axis of its side in these lists. Without it no list describes that side, which then keeps its plain values.
ALONE_ON_ITS_SIDE = {"target", "armor"}


def good_list(name, rng):
    return pd.DataFrame(
        [{"Name": label} | {axis: rng.choice(two) for axis, two in VALUES[name].items()} for label in "AB"],
        dtype=object,
    )


def assert_neutral(name, axis, table):
    neutral = (NEUTRAL | ALSO_NEUTRAL.get(name, {}))[axis]
    assert table[axis].isna().all() if neutral is None else set(table[axis]) == {neutral}


@every_table
@pytest.mark.parametrize("seed", range(2))
def test_without_a_column(name, seed):
    rows, function = good_list(name, random.Random(seed)), function_of(name)
    assert len(function(rows_from=rows))
    for axis in VALUES[name]:
        try:
            table = function(rows_from=rows.drop(columns=axis))
        except rt.InputError as error:
            assert axis in error.keywords
            continue
        assert KINDS[name].axes[axis].label.lower() in " ".join(table.attrs["notes"])
        is_swept = table[table.Name == "A"][axis].nunique() > 1
        if is_swept:
            assert axis in {"rerolls", "offense_rerolls", *ALONE_ON_ITS_SIDE}
        else:
            assert_neutral(name, axis, table)


@every_table
@pytest.mark.parametrize("seed", range(2))
def test_without_a_cell(name, seed):
    rng, function = random.Random(seed), function_of(name)
    for axis in VALUES[name]:
        rows, place = good_list(name, rng), rng.randrange(2)
        rows.loc[place, axis] = rng.choice([None, "", " "])
        table = function(rows_from=rows, keep_going=True)
        emptied = table[table.Name == "AB"[place]]
        assert table[table.Name != "AB"[place]].problem.isna().all() and axis in " ".join(table.attrs["notes"])
        if emptied.problem.isna().all():
            assert_neutral(name, axis, emptied)
        else:
            assert emptied[axis].isna().all() and emptied[KINDS[name].results[0].name].isna().all()
            with pytest.raises(rt.InputError, match="the cell is empty"):
                function(rows_from=rows)
