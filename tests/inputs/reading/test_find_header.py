import pytest

from rerolltables.errors import InputError
from tests.inputs.reading.test_sheet import read


@pytest.mark.parametrize(
    "text",
    [
        "Oak club,melee,1D6+1\nReed blade,melee,1D8+2\n",
        "Oak club,melee,1D6+1\nReed blade,cover,1D8+2\n",
        "Oak club,cover,1D6+1\nReed blade,melee,1D8+2\n",
        "Oak club;4;4\nReed blade;5;6\n",
        "2d6\n3d6\n",
    ],
)
def test_a_missing_header_is_named(text):
    with pytest.raises(InputError, match=r"rows\.csv: the header row is missing"):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        ",Oak club,Reed blade\nBonus,4,5\nDamage,1d6+3,1d8+3\n",
        "Name,Oak club\nBonus,4\nDamage,1d6+3\n",
        "Name,Pair,Three\nGoal,set>=2,set>=3\nLocked,none,none\n",
        "My weapons\n\nName,Oak club,Reed blade\nRoll,2d6,d20\n",
        "Bonus,4,5\nDamage,1d6+3,1d8+3\n",
    ],
)
def test_a_table_on_its_side_is_named(text):
    with pytest.raises(InputError, match=r"the table lies on its side.*Transpose"):
        read(text)


@pytest.mark.parametrize("text", ["Who,Hurt,2024\nAxe,d8,3\n", "Name,Roll\nDamage,2d6\nBonus,d4\n"])
def test_an_odd_header_is_still_a_header(text):
    assert read(text).table.column_names == text.split()[0].split(",")
