"""A matchup means the same in `calc`, in `sequence` and in a list's column."""

import pandas as pd
import pytest

import rerolltables as rt


@pytest.mark.parametrize(
    ("typed", "chance"),
    [
        *((typed, 0.55) for typed in ("+5 vs 15", "5 vs AC 15", "5+d20 vs 15")),
        ("-1 vs 10", 0.5),
        ("5+d4 vs 15", 0.675),
        ("2+2d6 vs 7", 30 / 36),
        ("3+", 2 / 3),
        ("3+ with advantage", 8 / 9),
        *((f"d20+5 vs 15{words}", 0.7975) for words in (" with advantage", " with adv", ", with Adv", " (advantage)")),
        *((f"d20+5 vs 15 with {word}", 0.3025) for word in ("disadv", "disadvantage", "dis")),
        ("+5 with advantage vs DC 15", 0.7975),
        ("d20+5+d4 vs 15 with advantage", 1 - (0.4**2 + 0.35**2 + 0.3**2 + 0.25**2) / 4),
        ("2d6 vs 7 with advantage", 1 - (15 / 36) ** 2),
        ("d100 vs <=45 with advantage", 1 - 0.55**2),
        ("d100(1x) vs <=45", 1 - 0.55**2),
        ("d20+d4 vs <=3 with disadvantage", (3 / 80) ** 2),
    ],
)
def test_one_chance(typed, chance):
    found = [
        rt.calc(typed),
        rt.sequence(steps=typed, rerolls=0),
        rt.check(rows_from=pd.DataFrame({"Matchup": [typed]}), rerolls=0),
    ]
    assert [table.psuccess.item() for table in found] == pytest.approx([chance] * 3)


def test_advantage_is_the_offenses_unless_each_side_states_its_own():
    typed = ["d20 vs d20 with dis", "d20 with adv vs d20 with dis"]
    assert rt.calc(*typed).matchup.tolist() == ["d20(-1x) vs d20(0x)", "d20(1x) vs d20(-1x)"]


def test_the_columns_of_one_side():
    rows = pd.DataFrame({"Offense": ["+5 with advantage", "5+d20"], "Defense": ["d20 with dis", "2+d12"]})
    table = rt.opposed(rows_from=rows)[["offense_die", "offense_rerolls", "defense_die", "defense_rerolls", "modifier"]]
    assert table.values.tolist() == [[20, 1, 20, -1, 5], [20, 0, 12, 0, 3]]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("15+", "no d6 reaches 15"),
        ("7+ with advantage", "no d6 reaches 7"),
        ("d20+5 vs 15 with bless", "d20+5+d4"),
        ("15 vs d20", "d{15} for a fixed total"),
        ("100 vs 45", "d100 for a die"),
        ("+5 vs +3", "d20+3 for their roll"),
        ("d20(1x) vs 15 with advantage", "already has rerolls"),
        ("d20 vs 15 with advantage with disadvantage", "only one"),
    ],
)
def test_what_is_asked_about(refused, typed, cause):
    assert cause in refused(f'calc "{typed}"') and cause in refused(f'sequence --steps "{typed}"')
