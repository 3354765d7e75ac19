"""The `strike` table."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from math import inf
from typing import Annotated, Any, Unpack

from rerolltables.engine.kernel_progress import reported
from rerolltables.errors import InputError
from rerolltables.notation.roll_parser import parse_roll
from rerolltables.notation.roll_ranges import unfold_roll
from rerolltables.notation.roll_size import MAX_TOTALS, constant_bound, natural_range, size_of
from rerolltables.notation.rolls import Roll, sort_key
from rerolltables.tables import common
from rerolltables.tables import player_words as words
from rerolltables.tables.any_roll import shared as any_roll
from rerolltables.tables.any_roll.roll_axis import amount_cautions
from rerolltables.tables.declare.axes import Caution, Value, Values
from rerolltables.tables.declare.columns import Column
from rerolltables.tables.declare.deferred import np, pd
from rerolltables.tables.declare.kernel_rows import Results, Rows
from rerolltables.tables.declare.kind import Chart, Grouping, JointLimit, Kind, Layout, SharedKeywords
from rerolltables.tables.declare.number_axis import Numbers
from rerolltables.tables.declare.presentation import Alternative, Phrase, Presentation

_ABILITIES = "str|dex|con|int|wis|cha"
_ABILITY_SCORE = Caution(
    r"^[1-3]\d\b",
    "is read as a bonus, but it looks like an ability score. For a score of 14, the bonus is +2",
    header_pattern=f"^({_ABILITIES}|strength|dexterity|constitution|intelligence|wisdom|charisma|ability)(score)?$",
)
_ROLL = replace(
    any_roll.ROLL, description="The attack roll. In d20+5 the 5 is a bonus, and bonus is then 0 by default."
)
_BONUS = replace(
    any_roll.ROLL,
    label="Bonus",
    description="Added to the natural roll: a number, or a roll like 5+d4.",
    headers=("To Hit", "Attack Bonus", "Atk Bonus", "Hit Bonus", "Attack Modifier"),
    lookalikes=("hit", "modifier", "attack", "atk"),
    cell_mistakes=(
        (rf"^(dc|{_ABILITIES})\D{{0,20}}\d", "is a saving throw; put its number in a column headed Save DC"),
        (r"\d ?/ ?[+-]\d", "has several attacks; give each its own row"),
    ),
    cell_cautions=(_ABILITY_SCORE,),
)
_ARMOR = replace(
    common.TARGET,
    label="Armor",
    description="The armor class: what the roll plus the bonus must reach.",
    headers=("AC", "Armor Class"),
    lookalikes=("defense",),
    is_absolute=True,
)
_CRIT = Numbers(
    "Critical from",
    "The lowest natural roll that always hits, and rolls the damage dice twice.",
    2,
    common.TARGET.most,
    cell_words=r"\s*[-\u2013]\s*20$",  # 19-20
    lookalikes=("critical",),
    cell_mistakes=((r"x\d", "has a multiplier, which is not supported; type the range alone, like 19-20 or 20"),),
    side="attacker",
)
_DAMAGE = replace(
    any_roll.ROLL,
    label="Damage",
    description="The damage of a hit, which is never under 0.",
    headers=("Dmg",),
    part_headers=(
        (
            "^(sneak(attack)?|(divine)?smite)(dice|damage|dmg)?$",
            "If it counts once a turn, put the whole damage of that hit in a column headed First Hit",
        ),
        (
            "(damage|dmg)(bonus|mod)|^(damage|dmg)2$|(bonus|extra|additional|secondary)(damage|dmg)",
            "If it adds to the damage, write the sum in one cell, like d8+d6+4",
        ),
    ),
    cell_mistakes=(
        (r"[ (]x ?\d+\)?$|^\d+ ?x ", "looks like several attacks; put their number in a column headed Attacks"),
        (r"(/|\bor )[ \d(]{0,9}d\d", "has alternatives; give each its own row"),
    ),
    cell_cautions=(Caution(r" \([2-9]x\)$", "is read as rerolls. If it means several attacks, use a column Attacks"),),
    is_amount=True,
)
_ATTACKS = Numbers(
    "Attacks", "How many such attacks are made.", 1, 100, is_absolute=True, lookalikes=("multiattack",), side="attacker"
)
_NONE = "none"


def _is_none(text: str) -> bool:
    return text.strip().lower() in (_NONE, "-", "n/a")


def _roll_or_none(text: str) -> Roll | str:
    return _NONE if _is_none(text) else parse_roll(text)


def _unfold_first_hit(text: str) -> Iterable[str]:
    return [text] if _is_none(text) else unfold_roll(text)


def _none_first(roll: Roll | str) -> Any:
    return () if isinstance(roll, str) else sort_key(roll)


_FIRST_HIT = replace(
    any_roll.ROLL,
    label="First hit",
    description="The damage of the turn's first hit, in place of damage. An attack with none does not spend it.",
    parse=_roll_or_none,
    unfold=_unfold_first_hit,
    example="4d6+2, 2d6(1x)+4 or none",
    key=_none_first,
    blank=_NONE,
    is_amount=True,
    only_if_given=True,
)
_DC = Numbers(
    "Save DC",
    "A saving throw in place of the attack roll. Under this the target takes the damage, and otherwise half.",
    common.TARGET.least,
    common.TARGET.most,
    empty=_NONE,
    other_spellings=(("-", None), ("n/a", None)),
    cell_words=rf"\bdc|\b({_ABILITIES}|sav|throw)[a-z]*|[()]",  # DC 15 Dex save
    headers=("Save DC", "Spell DC"),
    lookalikes=("attack/save",),
    is_absolute=True,
    cell_mistakes=((r"^[a-z ]*\bsav[a-z ]*$", "has no DC; add its number, like DC 15 Dex save"),),
    side="attacker",
    only_if_given=True,
)
_SAVE = replace(
    common.MODIFIER,
    label="Save bonus",
    description="What the target adds to its roll against dc.",
    headers=("Save Bonus", "Saving Throw", "Saving Throws", "Saves"),
    cell_mistakes=((rf"^({_ABILITIES})", "names an ability; keep only the bonus for this save, like +5"),),
    cell_cautions=(_ABILITY_SCORE,),
    needs="dc",
    lookalikes=(),
    side="defender",
    only_if_given=True,
)
_TOGETHER = common.column_option(
    "The column of your list that names each attack's build. A build's attacks are one turn, and give one row."
)


def _value_defaults(values: Mapping[str, Sequence[Value]]) -> dict[str, list[Value]]:
    defaults: dict[str, list[Value]] = {}
    if None not in values.get("dc", [None]):
        defaults["armor"] = [10]  # armor plays no part in a saving throw, so it is not swept if every row is one
    if any(_ROLL.parsed(roll).constant for roll in set(values.get("roll", ()))):
        defaults["bonus"] = ["0"]  # a roll like d20+5 states the whole bonus
    return defaults


def _totals_of(damage: Roll | str) -> float:
    """A bound on the number of totals that one attack can deal."""
    if isinstance(damage, str):
        return 0
    constants = abs(damage.constant) + constant_bound(Roll(damage.terms))
    return size_of(damage).span + max(map(abs, natural_range(damage))) + constants


def _check_size(damage: Roll, attacks: int, first_hit: Roll | str = _NONE) -> None:
    if attacks * _totals_of(damage) + _totals_of(first_hit) > MAX_TOTALS:
        first = "" if first_hit == _NONE else f", with a first hit of {first_hit},"
        raise InputError(
            f"{attacks} attacks of {damage}{first} can deal too many different totals to compute; "
            "use fewer or smaller dice"
        )


def _check_turn(damages: Sequence[Roll], attacks: Sequence[int], first_hits: Sequence[Roll | str]) -> None:
    if sum(attacks) > _ATTACKS.most:
        raise InputError(f"there are {sum(attacks):,} attacks in all, and the limit is {_ATTACKS.most}")
    totals = sum(count * _totals_of(damage) for count, damage in zip(attacks, damages, strict=True))
    if totals + max(map(_totals_of, first_hits)) > MAX_TOTALS:
        raise InputError("the attacks can deal too many different totals to compute; use fewer or smaller dice")


def _kernel(rows: Rows, options: Mapping[str, Any]) -> Results:
    from rerolltables.engine.totals.d20_attack import Strike
    from rerolltables.engine.totals.turn import TurnFigures, TurnSolver

    # NaN is not equal to itself, so for grouping an empty dc becomes infinite.
    comparable = Rows({**rows.arrays, "dc": np.nan_to_num(rows["dc"], nan=inf)}, rows.parsed)
    strikes: list[Strike] = []
    strike_of_row = np.empty(len(rows), int)
    for (*attack, first_hit, dc, save), same in comparable.groups(*Strike._fields):
        strike_of_row[same] = len(strikes)
        strikes.append(
            Strike._make([*attack, None if first_hit == _NONE else first_hit, None if dc == inf else int(dc), save])
        )

    attacks = zip(strike_of_row.tolist(), rows["attacks"].tolist(), strict=True)
    sizes = [1] * len(rows) if rows.group_sizes is None else rows.group_sizes.tolist()
    turns = [tuple(islice(attacks, size)) for size in sizes]
    # In this order, turns that differ only in the number of their first attacks follow one another.
    solver, figures = TurnSolver(), {}
    for turn in reported(sorted(set(turns), key=lambda turn: turn[::-1])):
        figures[turn] = solver.solve([(strikes[index], count) for index, count in turn])
    return dict(zip(TurnFigures._fields, np.array([figures[turn] for turn in turns]).T, strict=True))


def _swings(attacks: int, bonus: str) -> str:
    return f"{words.counted(attacks, 'attack')} at {bonus if bonus.startswith('-') else '+' + bonus}"


def _saving(dc: int | None, save: int, rerolls: int) -> str | None:
    """The attacker's reroll makes the target keep the worse of two saves."""
    return None if dc is None else f"a save of {save:+}{words.with_advantage(-rerolls)}"


_PRESENTATION = Presentation(
    fields={"bonus": "5", "damage": "d8+3, 2d6+3", "armor": "10..20", "rerolls": "0, 1", "attacks": "1"},
    opens_at={"damage": "d8+3", "armor": 15, "rerolls": 0},
    sentences=(
        "{turn}{with_reroll} averages {mean_damage} damage against armor {armor}.",
        "{turn} averages {mean_damage} damage.",
        "With DC {dc} against {saving}, {damage} averages {mean_damage} damage.",
        "{swings} for {damage}{with_reroll} will hit armor {armor} with a chance of {psuccess}, "
        "and average {mean_damage} damage.",
    ),
    group_sentences=(
        "the whole turn{with_reroll} averages {mean_damage} damage against armor {armor}.",
        "the whole turn averages {mean_damage} damage.",
    ),
    phrases={
        "swings": Phrase(("attacks", "bonus"), _swings),
        "turn": Phrase(("together",), lambda column: "the whole turn"),
        "with_reroll": Phrase(("rerolls",), words.with_advantage),
        "saving": Phrase(("dc", "save", "rerolls"), _saving),
        "reroll": Phrase(("rerolls",), words.advantage_name),
    },
    labels={"rerolls": Phrase(("rerolls",), words.advantage_label)},
    meanings={"rerolls": words.advantage_meaning},
    alternatives=(
        Alternative("rerolls", "{saving}"),
        Alternative("rerolls", "{reroll}"),
        Alternative("damage", "{damage}"),
    ),
)


def strike(
    *,
    roll: Annotated[Values, _ROLL] = "d20",
    rerolls: Annotated[Values, any_roll.REROLLS] = "-1..1",
    bonus: Annotated[Values, _BONUS] = 5,
    armor: Annotated[Values, _ARMOR] = "10..20",
    crit: Annotated[Values, _CRIT] = 20,
    damage: Annotated[Values, _DAMAGE] = "d8+3,d12+3,2d6+3,2d6ro<=2+3",
    attacks: Annotated[Values, _ATTACKS] = 1,
    first_hit: Annotated[Values, _FIRST_HIT] = "none",
    dc: Annotated[Values | None, _DC] = "none",
    save: Annotated[Values, _SAVE] = 0,
    together: Annotated[str | None, _TOGETHER] = None,
    **shared: Unpack[SharedKeywords],
) -> "pd.DataFrame":
    """
    >>> strike(armor=15, damage="2d6ro<=2+3", rerolls="0,1").mean_damage.round(2).tolist()
    [6.65, 9.85]
    """


KIND = Kind(
    function=strike,
    details="A natural 1 misses. A critical hit rolls the damage's dice twice, and adds its constants once.",
    usage=(
        "With dc, the target makes the roll and adds save. No face is special, half damage is rounded down, and armor, "
        "bonus and crit play no part. A reroll makes the target keep the worse, and a failed save counts as a hit."
    ),
    question="How much damage does advantage add to my attack?",
    example='--bonus "5,7,5+d4" --armor 15 --damage 2d6+3',
    cautions=lambda values: amount_cautions([*values["damage"], *values.get("first_hit", ())]),
    kernel=_kernel,
    results=(
        replace(common.PSUCCESS, label="Chance of a hit", description="The chance that one attack hits, from 0 to 1."),
        common.chance("pcrit", "Chance of a critical hit", "The chance that one attack is a critical hit."),
        Column(
            "mean_damage", "Mean damage", "The mean damage of all the attacks together, misses included.", "decimal"
        ),
        Column("low_damage", "Damage on a bad turn", "The 5th percentile of that damage.", "whole"),
        Column("high_damage", "Damage on a good turn", "The 95th percentile of that damage.", "whole"),
    ),
    joint_limits=(
        JointLimit(("damage", "attacks"), _check_size),
        JointLimit(("damage", "attacks", "first_hit"), _check_size),
    ),
    grouping=Grouping(shared=(), limit=JointLimit(("damage", "attacks", "first_hit"), _check_turn)),
    value_defaults=_value_defaults,
    swept=("rerolls", "armor"),
    layout=Layout(("damage", "bonus", "rerolls"), ("armor",), "mean_damage"),
    chart=Chart("line", "armor", "rerolls", ("damage",), "mean_damage"),
    presentation=_PRESENTATION,
    block_rows=2**11,
)
