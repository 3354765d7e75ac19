"""The `fight` table."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Unpack

from rerolltables.tables import common, player_words
from rerolltables.tables.d20 import strike_limits
from rerolltables.tables.d20.stat_blocks import StatBlocks
from rerolltables.tables.d20.strike_axes import NONE, usual_penalty
from rerolltables.tables.declare.axes import Values
from rerolltables.tables.declare.columns import Column
from rerolltables.tables.declare.deferred import later, pd
from rerolltables.tables.declare.kind import (
    EXAMPLE,
    Chart,
    Default,
    Grouping,
    JointLimit,
    Kind,
    Layout,
    Option,
    RowsPerCombination,
    SharedKeywords,
    Stated,
    ValuesOf,
    Variant,
)
from rerolltables.tables.declare.number_axis import Numbers
from rerolltables.tables.declare.presentation import Alternative, Phrase, Presentation, Question, Ranking
from rerolltables.tables.fights import fight_rules
from rerolltables.tables.fights import fight_words as words
from rerolltables.tables.fights.fight_axes import AUTO, AXES, OF_AN_ATTACK, TWINS
from rerolltables.tables.two_sides import FOE, endings, mean_rounds, within

_KERNELS = "rerolltables.tables.fights.fight_kernel"
_TOGETHER = common.column_option(
    "The columns of your lists that name each attack's fighter. A fighter's attacks are one turn."
)
_BY_ROUND = Option("A row for each round, with the chance that each side has won by then.")


def _defaults(stated: Stated) -> dict[str, Default]:
    """What an attack does not need is left empty. A foe that the user describes has only the attack they give it."""
    defaults = {f"{prefix}penalty": Default(usual_penalty, follows=("rules",)) for prefix in ("", FOE)}
    attacks = {prefix: set(stated.values.get(f"{prefix}attack", ["an example"])) for prefix in ("", FOE)}
    is_described = any(name.startswith(FOE) for name in stated.values)
    if is_described and f"{FOE}attack" not in stated.values and f"{FOE}damage" not in stated.headers:
        defaults[f"{FOE}attack"], attacks[FOE] = Default(NONE), {NONE}
    for attacker, target in (("", FOE), (FOE, "")):
        has_spell = not attacker and any(dc is not None for dc in stated.values.get("dc", ()))
        if attacks[attacker] <= {NONE, AUTO}:
            defaults[f"{target}defense"] = Default(NONE)
        if attacks[attacker] == {NONE} and not has_spell:
            defaults |= {f"{attacker}damage": Default(0), f"{target}hp": Default(NONE)}
    return defaults


def _reroll(values_of: ValuesOf) -> str:
    sentence = player_words.reroll_of("an attack's dice", "rerolls", "foe_rerolls")(values_of)
    if fight_rules.has_bonus_dice(values_of):
        sentence += " Bonus dice are rolled once."
    return sentence


def _limits() -> Iterator[JointLimit]:
    for attacker, target in (("", FOE), (FOE, "")):
        matchup, spell = (f"{attacker}attack", f"{target}defense", "rules"), () if attacker else ("dc",)
        yield JointLimit(matchup, fight_rules.check_defense)
        yield JointLimit((f"{attacker}attack", f"{target}hp", *spell), fight_rules.check_hit_points)
        yield JointLimit((f"{attacker}rerolls", *matchup, *spell), fight_rules.check_rerolls, fight_rules.are_whole)
        yield JointLimit((f"{attacker}damage", *matchup), fight_rules.check_margins, fight_rules.are_small)
        yield JointLimit((f"{attacker}penalty", *matchup), fight_rules.check_penalty, fight_rules.suit_penalties)
        for name in ("first_hit", "crit_extra", "crit"):
            yield JointLimit((attacker + name, *matchup), fight_rules.check_extra, fight_rules.are_usual)
        yield JointLimit(tuple(attacker + name for name in strike_limits.SIZE_AXES), strike_limits.check_size)
    yield JointLimit(("dc", "foe_save"), strike_limits.check_saving_throw)


def _grouping(prefix: str) -> Grouping:
    """The rows of one fighter may differ only in their attack."""
    of_an_attack = (*(prefix + name for name in OF_AN_ATTACK), *(() if prefix else ("dc",)))
    limit = JointLimit(tuple(prefix + name for name in strike_limits.SIZE_AXES), strike_limits.check_turn)
    return Grouping(tuple(name for name in AXES if name not in of_an_attack), limit)


_FIGHTER = ("attack", "attacks", "damage", "defense", "hp")
_RESULT = "{within} with a chance of {psuccess}.{length}{worth_it}"
_PRESENTATION = Presentation(
    fields={
        **{"attack": "+5", "rerolls": "0, 1", "attacks": "", "damage": "d8+3", "defense": "16", "hp": "20"},
        **{"foe_attack": "+4", "foe_damage": "d6+2", "foe_defense": "13", "foe_hp": "11, 22, 33, 44"},
        "rounds": "",
    },
    other_questions=(
        Question(
            "Do I drop it in two rounds?",
            "Two attacks a turn, against a foe's armor class and hit points.",
            {"attack": "+7", "attacks": "2", "damage": "2d6+4", "foe_defense": "15", "foe_hp": "45", "rounds": "1..5"},
            {"rounds": "2"},
        ),
        Question(
            "In COGG, does a reroll win me the fight?",
            "A d100 against a d120, where the margin decides the damage.",
            {
                **{"attack": "d100", "rerolls": "0..2", "damage": "10", "defense": "d100", "hp": "20"},
                **{"foe_attack": "d120", "foe_damage": "10", "foe_defense": "d100", "foe_hp": "20"},
            },
            {"rerolls": "1"},
        ),
    ),
    opens_at={"rerolls": 1, "foe_hp": 22},
    sentences=("{ours}{with_rerolls} against {theirs} wins" + _RESULT,),
    group_sentences=("with {reroll}, you win" + _RESULT, "you win" + _RESULT),
    phrases={
        "ours": Phrase(("dc", *_FIGHTER), words.our_fighter_in_words),
        "theirs": Phrase(tuple(FOE + name for name in _FIGHTER), words.fighter_in_words),
        "with_rerolls": Phrase(("rerolls",), words.with_rerolls),
        "reroll": Phrase(("rerolls",), words.rerolls_in_words),
        "within": Phrase(("rounds",), within, may_lack=("rounds",)),
        "length": Phrase(("mean_rounds", "rounds"), words.length_in_words, may_lack=("mean_rounds", "rounds")),
        "worth_it": Phrase(("worth",), words.worth_in_words, may_lack=("worth",)),
    },
    labels={"first": Phrase(("first",), words.first_label)},
    alternatives=(Alternative("rerolls", "{reroll}"),),
    ranking=Ranking("rerolls", "", ("psuccess", "plose", "pdraw", "mean_rounds", "worth")),
)
_ENDINGS = endings("drops", "drop")
_ROUNDS = Variant(
    kernel=later(_KERNELS, "round_kernel"),
    results=tuple(replace(one, description=f"{one.description[:-1]}, by that round.") for one in _ENDINGS),
    rows_per_combination=RowsPerCombination(
        {"round": Numbers("Round", "The round that has just ended.", 1, 1000)},
        tuple(AXES),
        later(_KERNELS, "count_rounds"),
    ),
    layout=Layout(("round",), ("foe_hp", "rerolls")),
    chart=Chart("line", "round", "rerolls", ("foe_hp",)),
    presentation=Presentation(
        sentences=("by round {round} you have won with a chance of {psuccess}, and lost with a chance of {plose}.",),
        labels=_PRESENTATION.labels,
    ),
)


def fight(
    *,
    attack: Annotated[Values, AXES["attack"], EXAMPLE] = "+5",
    rerolls: Annotated[Values, AXES["rerolls"]] = 0,
    attacks: Annotated[Values, AXES["attacks"]] = 1,
    damage: Annotated[Values, AXES["damage"], EXAMPLE] = "d8+3",
    first_hit: Annotated[Values, AXES["first_hit"]] = "none",
    crit_extra: Annotated[Values, AXES["crit_extra"]] = "none",
    crit: Annotated[Values, AXES["crit"]] = 20,
    penalty: Annotated[Values, AXES["penalty"]] = 0,
    dc: Annotated[Values | None, AXES["dc"]] = "none",
    defense: Annotated[Values, AXES["defense"], EXAMPLE] = 16,
    defense_rerolls: Annotated[Values, AXES["defense_rerolls"]] = 0,
    hp: Annotated[Values, AXES["hp"], EXAMPLE] = 20,
    foe_attack: Annotated[Values, AXES["foe_attack"], EXAMPLE] = "+4",
    foe_rerolls: Annotated[Values, AXES["foe_rerolls"]] = 0,
    foe_attacks: Annotated[Values, AXES["foe_attacks"]] = 1,
    foe_damage: Annotated[Values, AXES["foe_damage"], EXAMPLE] = "d6+2",
    foe_first_hit: Annotated[Values, AXES["foe_first_hit"]] = "none",
    foe_crit_extra: Annotated[Values, AXES["foe_crit_extra"]] = "none",
    foe_crit: Annotated[Values, AXES["foe_crit"]] = 20,
    foe_penalty: Annotated[Values, AXES["foe_penalty"]] = 0,
    foe_save: Annotated[Values, AXES["foe_save"], EXAMPLE] = 0,
    foe_defense: Annotated[Values, AXES["foe_defense"], EXAMPLE] = 13,
    foe_defense_rerolls: Annotated[Values, AXES["foe_defense_rerolls"]] = 0,
    foe_hp: Annotated[Values, AXES["foe_hp"], EXAMPLE] = "11..44:11",
    first: Annotated[Values, AXES["first"]] = "either",
    rounds: Annotated[Values, AXES["rounds"]] = "all",
    rules: Annotated[Values, AXES["rules"]] = "auto",
    together: Annotated[str | None, _TOGETHER] = None,
    distribution: Annotated[bool, _BY_ROUND] = False,
    **shared: Unpack[SharedKeywords],
) -> "pd.DataFrame":
    """
    >>> fight(attack="+7", attacks=2, damage="2d6+4", foe_defense=15, foe_hp=45, rounds=2).psuccess.round(4).tolist()
    [0.122]
    """


KIND = Kind(
    function=fight,
    details="Each fighter takes the same turn in every round, until one has no hit points left.",
    usage=(
        "If you describe a foe but give no foe_attack, it does not strike back, and defense and hp are not needed. Of "
        "two lists, the first is ours, and neither needs foe_ in its headers."
    ),
    reroll=_reroll,
    question="Who wins the fight, and what is a reroll worth in hit points?",
    example="--attack +7 --attacks 2 --damage 2d6+4 --foe-defense 15 --foe-hp 45 --rounds 1..4",
    kernel=later(_KERNELS, "kernel"),
    results=(
        *_ENDINGS,
        mean_rounds("Empty if the fight never ends."),
        Column(
            "worth",
            "Worth in hit points",
            "With positive rerolls: the fewest extra hit points that do at least as well with none. Empty if none do, "
            "up to 5,000 in all, or if the fight is as good as won or lost either way.",
            "whole",
            favors="nobody",
        ),
    ),
    joint_limits=tuple(_limits()),
    grouping={"attacker": _grouping(""), "defender": _grouping(FOE)},
    replaced_by=dict.fromkeys(("attack", "crit", "crit_extra", "penalty", "foe_defense"), "dc"),
    needs={"foe_save": "dc"},
    idle=fight_rules.idle_axes,
    twins=TWINS,
    side_names=("your fighters", "the foes"),
    list_rules=StatBlocks(
        first_hits=(("first_hit", "damage"), ("foe_first_hit", "foe_damage")),
        take_modifiers=[prefix + name for prefix in ("", FOE) for name in ("damage", "first_hit", "crit_extra")],
        save="foe_save",
    ),
    defaults=_defaults,
    review=fight_rules.notes_on,
    layout=Layout(("attack", "damage", "rerolls"), ("foe_hp",)),
    chart=Chart("line", "foe_hp", "rerolls"),
    presentation=_PRESENTATION,
    variants={common.DISTRIBUTION: _ROUNDS},
    later_columns=("penalty", "foe_penalty"),
    block_rows=2**16,
)
