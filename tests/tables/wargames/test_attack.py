"""`attack` against an oracle that walks the dice, and with lists in the shape of public exports."""

import random
import re
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rerolltables as rt
from rerolltables.inputs.saved.open_table import open_table
from rerolltables.notation.effect_cells import known_words
from rerolltables.notation.effects import EFFECTS, parse_effects
from rerolltables.outputs.writing.terminal import render
from rerolltables.rows.files.output_options import OutputOptions
from tests import attack_oracle, oracle
from tests.attack_oracle import fixed
from tests.helpers import grid_rows
from tests.roll_oracle import uniform

ROLLS = {"1": fixed(1), "2": fixed(2), "3": fixed(3), "d3": uniform([1, 2, 3]), "d6-1": uniform([0, 1, 2, 3, 4, 5])}
# At most one from each line, as the oracle takes them.
CHOICES = [
    {
        "reroll hits": {"hit_reroll": "failures"},
        "reroll hit 1s": {"hit_reroll": "ones"},
        "fish for hits and reroll hits": {"hit_reroll": "fish"},
    },
    {
        "twin-linked": {"wound_reroll": "failures"},
        "reroll wound 1s": {"wound_reroll": "ones"},
        "fish for wounds": {"wound_reroll": "fish"},
    },
    {"reroll one hit": {"one_hit": True}},
    {"reroll one wound": {"one_wound": True}},
    {
        "+2 to hit": {"hit": 2},
        "-1 to hit": {"less_hit": 1},
        "heavy and heavy and stationary and -2 to hit": {"hit": 1, "less_hit": 2},
        "heavy": {},
    },
    {"lance and charged": {"wound": 1}, "-3 to wound": {"wound": -3}, "lance": {}},
    {"+2 to save": {"save": 2}, "-1 to save": {"save": -1}},
    {"reroll saves and reroll save 1s": {"save_reroll": "failures"}, "reroll save 1s": {"save_reroll": "ones"}},
    {
        "+1 ap": {"ap": 1},
        "-1 ap": {"ap": -1},
        "anti-hero (+1 rend) and Anti-charge (+1 Rend) and hero and target charged": {"ap": 2},
        "anti-wizard (+1 rend)": {},
    },
    {"reroll damage": {"damage_reroll": True}},
    {"-1 damage": {"less_damage": 1}},
    {"+1 damage and +1 damage": {"damage": 2}, "+1 damage": {"damage": 1}},
    {"half damage": {"half": True}},
    {
        "cover": {"cover": 1},
        "cover and cover": {"cover": 1},
        "cover and ignores cover": {"cover": 1, "ignores_cover": 1},
    },
    {"critical hits 5+": {"critical_hit": 5}, "critical hits 2+": {"critical_hit": 2}},
    {"critical wounds 4+": {"critical_wound": 4}, "anti-fly 3+ and fly": {"critical_wound": 3}, "anti-monster 2+": {}},
    {
        "crit (2 hits)": {"sustained": fixed(1)},
        "sustained hits d3": {"sustained": ROLLS["d3"]},
        "sustained hits 1 and sustained hits 2 and sustained hits 1": {"sustained": fixed(2)},
    },
    {
        "lethal hits": {"lethal": 1},
        "crit (mortal)": {"mortal": 1},
        "crit (auto-wound) and crit (mortal)": {"mortal": 1},
    },
    {"devastating wounds": {"devastating": 1}},
    {"psychic": {"psychic": 1}},
    {"stealth": {"stealth": 1}, "stealth and melee": {}},
    {"blast": {"blast": 1}, "blast and cleave 1": {"blast": 2}, "cleave 1": {"blast": 1}},
    {
        "rapid fire 1 and rapid fire 1 and half range": {"more_attacks": fixed(1)},
        "melta 1 and melta d3 and half range": {"more_damage": ROLLS["d3"]},
        "melta 2 and rapid fire 2": {},
    },
]


TARGETS_OWN = r"\+2 to save|reroll save.*|half damage|stealth|hero|fly"


def by_side(chosen):
    """The cells of keywords and of traits for these choices."""
    words = [word for text, _ in chosen for word in text.split(" and ")]
    traits = [word for word in words if re.fullmatch(TARGETS_OWN, word)]
    return {"keywords": ", ".join(word for word in words if word not in traits), "traits": ", ".join(traits)}


def gain_of(exact, plain):
    return float(exact["mean_lost"] / plain["mean_lost"] - 1) if plain["mean_lost"] else None


def assert_gain(row, gain):
    is_undefined = pd.isna(row["gain"]) or row["buff"] == "none"
    assert is_undefined if gain is None else row["gain"] == pytest.approx(gain, rel=1e-9, abs=1e-13)


def random_row(rng):
    return {
        "attackers": rng.choice([1, 1, 2]),
        "attacks": rng.choice(["1", "2", "d3"]),
        "hit": rng.choice([None, 2, 3, 4, 5, 6]),
        "strength": rng.randint(2, 9),
        "wound": rng.choice([None, None, 2, 6]),
        "ap": rng.randint(0, 3),
        "damage": rng.choice(list(ROLLS)),
        "toughness": rng.randint(3, 8),
        "save": rng.randint(2, 7),
        "invulnerable": rng.choice([7, 7, 4]),
        "ward": rng.choice([7, 7, 5]),
        "wounds": rng.randint(1, 4),
        "models": rng.randint(1, 6),
        "excess": rng.choice(["lost", "carries"]),
        "needed": rng.randint(0, 4),
        "edition": rng.choice(["40k-10", "40k-11", "sigmar-4"]),
    }


@pytest.mark.parametrize("seed", range(4))
def test_random_rows_with_effects_combined(seed):
    rng, rows, expected = random.Random(seed), [], []
    for _ in range(50):
        row, chosen = random_row(rng), [rng.choice(list(line.items())) for line in CHOICES if rng.random() < 0.35]
        rng.shuffle(chosen)
        rolled = row | {name: ROLLS[row[name]] for name in ("attacks", "damage")}
        exact, plain = (
            attack_oracle.attack(rolled, {k: v for _, one in some for k, v in one.items()})
            for some in (chosen, chosen[1:])
        )
        buff = ", ".join(text for text, _ in chosen[:1])
        rows.append(row | {"hit": row["hit"] or "auto", "buff": buff} | by_side(chosen[1:]))
        expected.append((exact, gain_of(exact, plain)))
    for row, (exact, gain) in zip(
        rt.attack(rows_from=pd.DataFrame(rows), use="wound=wound").to_dict("records"), expected, strict=True
    ):
        oracle.check(row, exact)
        assert_gain(row, gain)


def test_the_buffs_of_twenty_attacks():
    buffs = "none,reroll hits,+1 to hit,sustained hits 1,reroll wound 1s,reroll one wound"
    table = rt.attack(attacks=20, hit=3, ap=1, save=3, wounds=2, models=5, buff=buffs)
    assert table.mean_lost.round(4).tolist() == [3.3332, 4.4427, 4.1657, 4.1640, 3.8884, 3.5830]


def test_an_exact_5_percent():
    row = {
        "attackers": 1,
        "hit": None,
        "wound": 4,
        "strength": 1,
        "toughness": 1,
        "ap": 0,
        "save": 7,
        "invulnerable": 7,
    }
    row |= {"ward": 7, "wounds": 1, "models": 10, "excess": "carries", "needed": 10, "edition": "40k-10"}
    exact = attack_oracle.attack(row | {"attacks": fixed(1), "damage": uniform([*range(1, 11)])}, {})
    assert (exact["psuccess"], exact["high_slain"]) == (Fraction(1, 20), 9)
    oracle.check(
        rt.attack(
            **row | {"hit": "auto", "strength": None, "toughness": None}, attacks=1, damage="d10", buff="none"
        ).iloc[0],
        exact,
    )


def test_the_promised_size_keeps_its_accuracy_in_the_far_tail():
    row = rt.attack(attacks=300, hit=6, wound=6, save=2, damage=4, wounds=40, models=30, needed=31, buff="none").iloc[0]
    assert row.psuccess == 0 and 0 < row.pwipe < 1e-300
    row = rt.attack(attacks=300, hit=2, wound=2, save=7, damage=4, wounds=40, models=30, buff="none").iloc[0]
    assert row.pwipe == pytest.approx((25 / 36) ** 300, rel=1e-9, abs=0) and row.psuccess < 1


def test_torrent_is_an_automatic_hit():
    torrent, auto = (
        rt.attack(**one, buff="sustained hits 1").loc[0, "psuccess":"gain"]
        for one in ({"hit": 6, "keywords": "torrent"}, {"hit": "auto"})
    )
    assert torrent.tolist() == auto.tolist() and auto.mean_hits == 10


def one_row(**axes):
    (row,) = rt.attack(**{"attacks": 36, "buff": "none", "models": 100} | axes).itertuples()
    return row


def test_an_ability_that_the_weapon_has_gains_nothing():
    for ability in "sustained hits 1", "melta 2", "rapid fire 1", "blast", "charge (+1 damage)":
        assert one_row(keywords=f"{ability} and half range and charged", buff=ability, wounds=9).gain == 0
    assert one_row(keywords="sustained hits d3", buff="sustained hits 2").gain == 0
    assert one_row(keywords="charge (+1 damage)", buff="charged", wounds=2).mean_damage == pytest.approx(9)


@pytest.mark.parametrize(
    ("edition", "hit", "traits", "hits", "unsaved"),
    [
        ("40k-10", 3, "cover", 24, 4),
        ("40k-11", 3, "cover", 18, 4.5),
        ("sigmar-4", 3, "cover", 18, 4.5),
        ("40k-11", 3, "cover and -1 to hit", 12, 3),
        ("sigmar-4", 3, "cover and -1 to hit", 18, 4.5),
        ("sigmar-4", 3, "stealth", 24, 6),
        ("40k-10", 3, "stealth", 18, 4.5),
        ("40k-11", 3, "stealth and cover", 18, 4.5),
    ],
)
def test_cover_in_each_edition(edition, hit, traits, hits, unsaved):
    row = one_row(edition=edition, hit=hit, traits=traits)
    assert (row.mean_hits, row.mean_unsaved) == pytest.approx((hits, unsaved))


def test_cover_and_a_bonus_to_hit_on_a_six():
    row = one_row(edition="40k-11", hit=6, traits="cover", keywords="+1 to hit")
    assert (row.mean_hits, row.mean_unsaved) == pytest.approx((12, 3))


def test_excess_follows_the_edition_unless_it_is_given():
    table = rt.attack(edition="all", damage=2, buff="none")
    assert table.excess.tolist() == ["lost", "lost", "carries"] and table.mean_lost[2] > 1.9 * table.mean_lost[0]
    assert rt.attack(edition="sigmar-4", excess="lost", damage=2, buff="none").mean_lost[0] == table.mean_lost[0]
    listed = pd.DataFrame({"Edition": ["Sigmar 4", "40k-10"], "A": 10, "BS": 4, "S": 4, "AP": 0, "D": 2})
    from_list = rt.attack(rows_from=listed, toughness=4, save=4, wounds=1, buff="none")
    assert from_list.mean_lost.tolist() == table.mean_lost[[2, 0]].tolist()
    with pytest.raises(rt.InputError, match="column Excess: the cell is empty"):
        rt.attack(rows_from=listed.assign(Excess=[None, "lost"]), toughness=4, save=4, wounds=1)


def test_a_condition_on_excess_sees_the_editions_default(ok):
    ok("attack --edition all --damage 2 --buff none --where excess=carries -o t.csv")
    assert rt.read("t.csv").edition.tolist() == ["sigmar-4"]


@pytest.mark.parametrize("dropped", [[], ["edition"]])
def test_a_csv_is_known_with_the_edition_and_as_earlier_releases_saved_it(dropped):
    rt.attack(hit="3,4").drop(columns=dropped).to_csv("t.csv", index=False)
    stream = open_table("t.csv")
    assert stream.origin.kind.name == "attack" and not any(column.users_own for column in stream.columns)
    pd.testing.assert_frame_equal(rt.attack(rows_from="t.csv"), rt.attack(hit="3,4"))


@pytest.mark.parametrize("header", ["added", "Added"])
def test_a_users_column_stays_theirs_in_a_table_from_before_added(header):
    rt.attack(hit="3,4", buff="none").drop(columns="added").assign(**{header: ["May", "June"]}).to_csv(
        "t.csv", index=False
    )
    assert open_table("t.csv").origin.kind.name == "attack" and rt.read("t.csv")[header].tolist() == ["May", "June"]
    assert rt.attack(rows_from="t.csv")[f"your_{header}"].tolist() == ["May", "June"]


def test_in_age_of_sigmar_a_6_can_miss_and_half_damage_rounds_down():
    for axes in {"hit": 6, "traits": "-1 to hit"}, {"wound": 6, "traits": "-1 to wound"}:
        row = one_row(edition="sigmar-4", keywords="critical wounds 4+", **axes)
        assert (row.mean_unsaved, row.psuccess, row.high_slain) == (0, 0, 0) and one_row(**axes).mean_unsaved > 0
    rows = [one_row(edition="sigmar-4", damage=damage, traits="half damage") for damage in (1, 3, 5)]
    assert [row.mean_damage / row.mean_unsaved for row in rows] == pytest.approx([1, 1, 2])


@pytest.mark.parametrize(
    ("ability", "lost"), [("crit (mortal)", 1), ("crit (auto-wound)", 1 / 2), ("crit (2 hits)", 1 / 2), ("none", 0)]
)
def test_in_age_of_sigmar_a_6_that_would_miss_still_sets_off_a_critical_ability(ability, lost):
    row = one_row(edition="sigmar-4", attacks=6, hit=6, traits="-1 to hit", keywords=ability)
    assert row.mean_lost == pytest.approx(lost)


def test_psychic_and_companion_work_only_in_their_editions():
    hampered = {"hit": 3, "keywords": "psychic", "traits": "cover and -1 to hit", "buff": "+1 to hit"}
    assert [one_row(edition=name, **hampered).mean_hits for name in ("40k-11", "40k-10")] == pytest.approx([30, 24])
    table = rt.attack(keywords="companion", edition="40k-10,sigmar-4", buff="+1 to hit,reroll one hit,-1 to hit")
    assert np.sign(table.gain).tolist() == [1, 0, 1, 0, -1, -1]
    assert "Off in 40k-10: psychic." in rt.attack(keywords="psychic").attrs["notes"]


def test_a_ward_or_an_invulnerable_save_may_be_given_as_an_effect():
    as_axes, as_traits = one_row(ward=5, invulnerable=3), one_row(traits="feel no pain 5+ and 3++")
    assert as_traits.mean_lost == pytest.approx(as_axes.mean_lost) == 2


def test_lethal_hits_are_declined_only_where_they_are_optional_and_would_lose():
    weapon = {"keywords": "devastating wounds and anti-monster/vehicle 2+", "hit": 3, "save": 2, "buff": "lethal hits"}
    assert one_row(**weapon, traits="vehicle", edition="40k-10").gain == pytest.approx(-0.2)
    assert one_row(**weapon, traits="monster", edition="40k-11").gain == 0
    assert one_row(**weapon | {"save": 7}, edition="40k-11").gain == pytest.approx(0.25)


@pytest.mark.parametrize(
    ("types", "trait", "wounds"),
    [
        ("monster/vehicle", "infantry", 9),
        ("non-monster/vehicle", "infantry", 12),
        ("non-monster/vehicle", "vehicle", 9),
    ],
)
def test_anti_with_several_types(types, trait, wounds):
    assert one_row(keywords=f"anti-{types} 3+", traits=trait).mean_wounds == pytest.approx(wounds)


def test_damage_is_halved_before_a_penalty_and_in_11th_edition_after_a_bonus():
    def each(**axes):
        row = one_row(damage=5, **axes)
        return round(row.mean_damage / row.mean_unsaved, 9)

    assert (each(traits="half damage"), each(traits="half damage and -1 damage")) == (3, 2)
    melta = {"keywords": "melta 2 and half range", "traits": "half damage"}
    assert (each(**melta), each(**melta, edition="40k-11")) == (5, 4)


@pytest.mark.parametrize("mark", [". ", ", ", " | ", "."])
def test_marks_between_effects(mark):
    weapon = pd.DataFrame(
        {"A": [6], "BS": "3+", "S": 4, "AP": 0, "D": 1, "Abilities": f"sustained hits 1{mark}twin-linked."}
    )
    row = rt.attack(rows_from=weapon, toughness=4, save=7, wounds=1, buff="none").iloc[0]
    assert row.mean_wounds == pytest.approx(3.75) and pd.isna(row.ignored)


def test_a_sweep_over_attacks_equals_its_rows_alone():
    axes = {"hit": "2,5", "wounds": 2, "buff": "sustained hits d3 and reroll one hit,reroll one wound"}
    counts = ["40", "3", "2d6", "17"]
    alone = pd.concat([rt.attack(attacks=count, **axes) for count in counts], ignore_index=True)
    pd.testing.assert_frame_equal(rt.attack(attacks=counts, **axes), alone, rtol=1e-12, atol=0)


def test_every_effect_is_read_as_the_help_spells_it(ok):
    shown = ok("attack --help")
    assert all(effect.spelling in shown for effect in EFFECTS)
    for text in known_words(None):
        assert not parse_effects(text).unknown() and parse_effects(str(parse_effects(text))) == parse_effects(text)
    typed = "[Re-roll Hits] [ANTI-INFANTRY 4+], <b>Sustained Hits D3</b> &amp; + 1 to hit"
    assert str(parse_effects(typed)) == "reroll hits and anti-infantry 4+ and sustained hits d3 and +1 to hit"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--attacks d6-", "at its end"),
        ("--hit 9", "2 to 6"),
        ("--buff 'rerol hits'", "Did you mean reroll hits?"),
        ("--buff 'critical hits 7+'", "2+ to 6+"),
        ("--attacks 1000000", "1 to 1,000"),
        ("--attackers 200 --attacks d6", "200 times d6"),
        ("--buff 'reroll damage rolls of 1'", "--damage d6ro1"),
        ("--buff 'reroll one roll' --wounds 20 --models 60", "the limit with reroll one roll is 1,000"),
        ("--buff 'reroll one damage' --damage d100", "too large for reroll one damage"),
        ("--traits 'lethal hits'", "belongs to the weapon"),
        ("--keywords vehicle", "belongs to the target"),
        ("--keywords 'blast 2'", "Kill Team"),
        ("--keywords 'anti-vehical 2+'", "meant to be vehicle"),
        ("--damage 0", "limits"),
        ("--strength none", "strength is missing"),
        ("--attacks 1000 --keywords 'sustained hits 20' -o t.csv", "the limit is 10,000"),
    ],
)
def test_bad_input(refused, options, cause):
    assert cause in refused(f"attack {options}")


WEAPONS = """\ufeffid|dice|name|description|A|BS_WS|S|AP|D|
007||Hail gun|<a href="/r#A">anti-infantry 4+</a>, pISTOl|2|3|4|-0|1|
007||Torch|<a href="/r#T">torrent</a>, ignores cover|D6 |N/A|5|-1|1|
012||Bombard|blast, twin-linked|2D3|4+|16|-4|D6+1|
019||Coil||1|5|2D6|-2|3|
"""
TARGETS = 'id|name|M|T|Sv|inv_sv|W|\n1|Levy|6"|3|5+|-|1|\n2|Drover|6"|5*|7+|-|2|\n3|Strider|10"|12|3+|4*|14|\n'
ARMIES = "attack --rows-from weapons.csv --rows-from targets.csv --use keywords=description --models 5 --buff none"


def test_whole_armies_from_exports(run):
    Path("weapons.csv").write_text(WEAPONS, encoding="utf-8")
    Path("targets.csv").write_text(TARGETS)
    assert "row 5, column S: '2D6' is not a number" in run(ARMIES).err
    outcome = run(f"{ARMIES} --keep-going -o best.xlsx")
    assert outcome.status == 0 and outcome.err.count("pistol") == 1
    table = rt.read("best.xlsx")
    assert table.problem.notna().tolist() == [False] * 9 + [True] * 3
    assert table.ignored.fillna("").tolist() == ["pistol"] * 3 + [""] * 9
    alone = rt.attack(
        attacks="2d3+1",
        hit=4,
        wound=3,
        ap=4,
        damage="d6+1",
        save=3,
        invulnerable=4,
        wounds=14,
        models=5,
        buff="reroll wounds",
    )
    assert table.mean_lost[8] == pytest.approx(alone.mean_lost[0])
    rows = grid_rows("best.xlsx")[-3:]
    assert [(row[0], row[-2]) for row in rows] == [("Levy", "Bombard"), ("Drover", "Bombard"), ("Strider", "Bombard")]


def test_a_list_must_bring_its_profile_and_an_empty_hit_is_not_automatic():
    weapons = pd.DataFrame({"A": 2, "BS": [3, None], "S": 4, "AP": 0, "D": 1})
    with pytest.raises(rt.InputError, match="missing column ap"):
        rt.attack(rows_from=weapons.drop(columns="AP"))
    with pytest.raises(rt.InputError, match="column BS: the cell is empty"):
        rt.attack(rows_from=weapons, toughness=4, save=4, wounds=1)
    automatic = rt.attack(hit="auto,3")
    pd.testing.assert_frame_equal(rt.attack(rows_from=automatic), automatic)


def test_a_terminal_ranks_the_buffs():
    lines = render(
        open_table(rt.attack(attacks=20, hit=3, buff="none,reroll hits,+1 to hit")), OutputOptions(), 80
    ).splitlines()
    assert lines[1].split()[:3] == ["buff", "lost", "gain"]
    assert [line.split("  ")[0] for line in lines[3:6]] == ["reroll hits", "+1 to hit", "none"]
