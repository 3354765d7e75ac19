"""The `battle` table."""

from dataclasses import replace
from typing import Annotated, Unpack

from rerolltables.engine.battles.limits import MOST_HITS
from rerolltables.tables import common
from rerolltables.tables.battles import battle_rules, battle_words
from rerolltables.tables.battles.army_lists import ArmyLists
from rerolltables.tables.battles.battle_axes import AXES, TWINS
from rerolltables.tables.declare.axes import Values
from rerolltables.tables.declare.columns import Column
from rerolltables.tables.declare.deferred import later, pd
from rerolltables.tables.declare.kind import (
    EXAMPLE,
    Chart,
    Kind,
    Layout,
    Option,
    RowsPerCombination,
    SharedKeywords,
    Variant,
)
from rerolltables.tables.declare.number_axis import Numbers
from rerolltables.tables.two_sides import FOE, endings, mean_rounds

_KERNELS = "rerolltables.tables.battles.battle_kernel"
_TOGETHER = common.column_option(
    "The columns of your lists that name each row's army. An army's rows are in the order in which it loses them."
)
_BY_SURVIVORS = Option("A row for each number of units left, with its chance for each side.")

_SURVIVORS = Variant(
    kernel=later(_KERNELS, "survivors_kernel"),
    results=(
        common.unranked(
            common.chance("probability", "Chance of that many", "The chance that just so many of ours are left.")
        ),
        common.chance("at_least", "Chance of at least that many", "The chance that so many of ours are left, or more."),
        common.unranked(
            common.chance(f"{FOE}probability", "Foe's chance of that many", "The same as probability, for the foe.")
        ),
        replace(
            common.chance(f"{FOE}at_least", "Foe's chance of at least that many", "The same as at_least, for the foe."),
            favors="defender",
        ),
    ),
    rows_per_combination=RowsPerCombination(
        {"survivors": Numbers("Units left", "How many units are left in the end.", 0, MOST_HITS)},
        ("units", f"{FOE}units"),
        later(_KERNELS, "count_survivors"),
    ),
    layout=Layout(("survivors",), ("units", "foe_units"), "at_least"),
    chart=Chart("line", "survivors", "units", ("foe_units",), y="at_least"),
    presentation=battle_words.OF_SURVIVORS,
)


def battle(
    *,
    units: Annotated[Values, AXES["units"], EXAMPLE] = "1..10",
    roll: Annotated[Values, AXES["roll"]] = "d6",
    hit: Annotated[Values, AXES["hit"], EXAMPLE] = "5+",
    dice: Annotated[Values, AXES["dice"]] = 1,
    hp: Annotated[Values, AXES["hp"]] = 1,
    max_dice: Annotated[Values, AXES["max_dice"]] = "all",
    rerolls: Annotated[Values, AXES["rerolls"]] = 0,
    foe_units: Annotated[Values, AXES["foe_units"], EXAMPLE] = "1..10",
    foe_roll: Annotated[Values, AXES["foe_roll"]] = "d6",
    foe_hit: Annotated[Values, AXES["foe_hit"], EXAMPLE] = "5+",
    foe_dice: Annotated[Values, AXES["foe_dice"]] = 1,
    foe_hp: Annotated[Values, AXES["foe_hp"]] = 1,
    foe_max_dice: Annotated[Values, AXES["foe_max_dice"]] = "all",
    foe_rerolls: Annotated[Values, AXES["foe_rerolls"]] = 0,
    rules: Annotated[Values, AXES["rules"]] = "hits",
    ties: Annotated[Values, AXES["ties"]] = "foe",
    rounds: Annotated[Values, AXES["rounds"]] = "all",
    together: Annotated[str | None, _TOGETHER] = None,
    distribution: Annotated[bool, _BY_SURVIVORS] = False,
    **shared: Unpack[SharedKeywords],
) -> "pd.DataFrame":
    """
    >>> battle(rules="risk", units=10, foe_units=7).psuccess.round(4).tolist()
    [0.7998]
    """


KIND = Kind(
    function=battle,
    details="Both armies roll in every round, and their losses take dice away, until one is gone.",
    usage="Of two lists, the first is ours, and neither needs foe_ in its headers.",
    reroll=battle_words.reroll_in_words,
    question="Who wins the battle, and with how many left?",
    example="--rules risk --units 1..10 --foe-units 1..10",
    kernel=later(_KERNELS, "kernel"),
    results=(
        *endings("is wiped out", "are wiped out"),
        mean_rounds("Empty if the battle may never end."),
        Column("mean_left", "Units left", "The mean of our units left, with 0 if we are wiped out.", "decimal"),
        Column("mean_foe_left", "Foe's units left", "The same, for the foe.", "decimal", favors="defender"),
        Column(
            "worth",
            "Worth in units",
            "With rerolls: the fewest extra units, of the first row, that do at least as well with none. Empty if none "
            "do, up to twice the limits of an army.",
            "whole",
            favors="nobody",
        ),
    ),
    joint_limits=tuple(battle_rules.joint_limits()),
    grouping={"attacker": battle_rules.grouping(""), "defender": battle_rules.grouping(FOE)},
    idle=battle_rules.idle_axes,
    twins=TWINS,
    side_names=("your side", "the foe"),
    list_rules=ArmyLists(),
    defaults=battle_rules.defaults,
    review=battle_rules.notes_on,
    layout=Layout(("rerolls", "units"), ("foe_units",)),
    chart=Chart("line", "units", "foe_units", ("rerolls",)),
    presentation=battle_words.PRESENTATION,
    variants={common.DISTRIBUTION: _SURVIVORS},
    block_rows=2**18,
)
