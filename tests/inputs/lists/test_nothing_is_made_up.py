"""Taking a column or a cell from a good list gives a refusal, a bad row, or a note, or a neutral value."""

import random
from contextlib import suppress

import pandas as pd
import pytest

import rerolltables as rt
from rerolltables.tables.kinds import KINDS
from tests.helpers import every_table, function_of
from tests.samples import random_values

# What may stand in for a missing value, written out here so that the declarations cannot vouch for themselves.
NOTHING = (0, "0", None, "none")
NEUTRAL = {
    **{"attackers": 1, "invulnerable": 7, "ward": 7, "crit": 20, "foe_crit": 20, "limit": "any", "naturals": "off"},
    **{"works": 1, "attacks": 1, "foe_attacks": 1, "rule": "failed", "spend": "reroll", "succeed": "at_least"},
    **{"first": "either", "rules": "auto", "excess": "lost", "edition": "40k-10", "reroll_on": "always"},
}
# The values that a game's name implies, and the rules that every output states.
BY_THE_GAME = {("dice", 4), ("roll", "d20"), ("needed", "all"), ("needed", 1), ("bands", "pbta"), ("excess", "carries")}
BY_THE_GAME |= {("rules", "d20"), ("per_step", "1"), ("per_step", "any")}
BY_THE_GAME |= {("low_face", 0), ("low_face", 1), ("ties", "lose"), ("ties", "win")}
BY_THE_GAME |= {("rules", "hits"), ("ties", "foe"), ("max_dice", 3), ("foe_max_dice", 2)}
BY_THE_GAME |= {(side + axis, one) for side in ("", "foe_") for axis, one in (("roll", "d6"), ("dice", 1), ("hp", 1))}


def good_list(name, rng):
    """Two rows, with a column for each axis that can play a part beside the others."""
    for _ in range(20):
        values = random_values(name, rng, changes=99)
        spelled = {
            axis: [KINDS[name].axes[axis].spell([rng.choice(some)]) for _ in "AB"] for axis, some in values.items()
        }
        rows = pd.DataFrame({"Name": ["A", "B"], **spelled}, dtype=object)
        with suppress(rt.InputError):
            notes = " ".join(function_of(name)(rows_from=rows).attrs["notes"])
            return rows.drop(columns=[axis for axis in values if f" {axis} (it plays no part)" in notes])
    raise AssertionError(f"{name} refuses every list")


def assert_neutral(axis, table):
    """Rows under different rules may have different such values."""
    values = {None if pd.isna(value) else value for value in table[axis]}
    assert 0 < len(values) <= (table.rules.nunique() if "rules" in table else 1)
    for value in values:
        assert value in NOTHING or NEUTRAL.get(axis) == value or (axis, value) in BY_THE_GAME, (axis, value)


@every_table
@pytest.mark.parametrize("seed", range(2))
def test_without_a_column(name, seed):
    rows, function = good_list(name, random.Random(seed)), function_of(name)
    for axis in rows.columns[1:]:
        try:
            table = function(rows_from=rows.drop(columns=axis))
        except rt.InputError as error:
            assert axis in error.keywords or error.cells  # the other values may now be past a limit
            continue
        is_swept = table[table.Name == "A"][axis].nunique() > 1  # so the table shows that it was not given
        if not is_swept and KINDS[name].axes[axis].label.lower() not in " ".join(table.attrs["notes"]):
            assert_neutral(axis, table)


@every_table
@pytest.mark.parametrize("seed", range(2))
def test_without_a_cell(name, seed):
    rng, function = random.Random(seed), function_of(name)
    whole = good_list(name, rng)
    for axis in whole.columns[1:]:
        rows, place = whole.copy(), rng.randrange(2)
        rows.loc[place, axis] = rng.choice([None, "", " "])
        try:
            table = function(rows_from=rows, keep_going=True)
        except rt.InputError as error:  # a question about the whole list
            assert error.remedies
            continue
        emptied = table[table.Name == "AB"[place]]
        assert table[table.Name != "AB"[place]].problem.isna().all()
        if emptied.problem.isna().all():
            assert_neutral(axis, emptied)
        else:
            assert emptied[KINDS[name].results[0].name].isna().all()
            with pytest.raises(rt.InputError):
                function(rows_from=rows)
