"""The `attack` table."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, Unpack

from rerolltables.engine.wargames.editions import EDITIONS
from rerolltables.errors import blame_keyword, listed, quoted, some_of
from rerolltables.notation.effects import (
    glossary,
    misspelled_types,
    parse_effects,
    unmet_conditions,
    without_typed_targets,
)
from rerolltables.tables import common
from rerolltables.tables.any_roll.roll_axis import amount_cautions
from rerolltables.tables.declare.axes import Values
from rerolltables.tables.declare.columns import Column
from rerolltables.tables.declare.deferred import pd
from rerolltables.tables.declare.kind import Chart, DependentDefault, Kind, Layout, Ranking, SharedKeywords
from rerolltables.tables.declare.presentation import Alternative, Breakdown, Phrase, Presentation
from rerolltables.tables.wargames import attack_axes as axes
from rerolltables.tables.wargames.attack_kernel import kernel
from rerolltables.tables.wargames.attack_limits import JOINT_LIMITS, SQUADS

_BUFFS = (
    "none,reroll hit 1s,reroll hits,+1 to hit,sustained hits 1,lethal hits,"
    "reroll wound 1s,reroll wounds,+1 to wound,+1 ap"
)
_PLAIN = {"attacks": 10, "hit": 4, "strength": 4, "ap": 0, "damage": 1, "toughness": 4, "save": 4, "wounds": 1}
_TOGETHER = common.column_option(
    "The column of your list that names each weapon's squad. A squad's weapons attack in order, and give one row."
)
_COST = common.column_option("The column of your list that holds the points. It adds cost and lost_per_100.")


def _defaults(given: Mapping[str, Any], has_lists: bool) -> dict[str, Any]:
    """The defaults in the signature sweep many profiles, for the standard table.

    Once the user gives part of a profile, the rest is one plain profile. A list must give its own.
    """
    without_strength = {"strength": "none", "toughness": "none"}
    if has_lists:
        return {"ap": 0, **without_strength}
    if given.keys() & {*_PLAIN, "wound"}:
        with blame_keyword("wound"):
            has_wound_roll = axes.WOUND.values(given.get("wound")) != [None]
        return _PLAIN | without_strength if has_wound_roll else _PLAIN
    return {}


def _cautions(values: Mapping[str, Sequence[Any]]) -> Iterator[str]:
    yield from amount_cautions([*values["attacks"], *values["damage"]])
    texts = dict.fromkeys(text for name in ("keywords", "traits", "buff") for text in values[name] if text)
    effects = [parse_effects(text) for text in texts]
    for typed, meant in misspelled_types(effects).items():
        yield f"No target is of the type {quoted(typed)}, which follows anti-. Did you mean {meant}?"
    if idle := without_typed_targets(effects):
        verb = "apply" if len(idle) > 1 else "applies"
        yield f"{some_of(idle, 8)} {verb} only if the target's type is among its traits, and no target has a type."
    if unmet := unmet_conditions(effects):
        conditions = list(dict.fromkeys(unmet.values()))
        verb, them = ("apply", "them") if len(unmet) > 1 else ("applies", "it")
        yield (
            f"{some_of(list(unmet), 8)} {verb} only with {listed(conditions, 'or')}. "
            f"To count {them}, add {'those' if len(conditions) > 1 else 'that'} to --buff."
        )


def _volley(attackers: int, attacks: str, hit: int | None) -> str:
    """Like `5 models with 2 attacks each, hitting on 3+`."""
    each = f"{attacks} attack" if attacks == "1" else f"{attacks} attacks"
    volley = f"{attackers} models with {each} each" if attackers > 1 else each
    return f"{volley} hitting {f'on {hit}+' if hit else 'automatically'}"


_PRESENTATION = Presentation(
    fields={
        "attacks": "10",
        "hit": "2..6",
        "strength": "4",
        "ap": "0",
        "damage": "1",
        "keywords": "",
        "toughness": "4",
        "save": "4",
        "wounds": "1",
        "models": "10",
    },
    opens_at={"hit": 4, "buff": "none"},
    sentences=(
        "{squad}{buffed} will inflict {mean_lost} wounds and slay {mean_slain} models, on average.",
        "{volley}{buffed} will inflict {mean_lost} wounds and slay {mean_slain} models, on average.",
    ),
    group_sentences=("together{buffed} they inflict {mean_lost} wounds and slay {mean_slain} models, on average.",),
    phrases={
        "volley": Phrase(("attackers", "attacks", "hit"), _volley),
        "squad": Phrase(("together",), lambda column: "the whole squad"),
        "buffed": Phrase(("buff",), lambda buff: "" if buff == "none" else f", with {buff},"),
    },
    result_labels={"psuccess": "Chance of slaying {needed} or more"},
    alternatives=(Alternative("edition", "the edition {edition}"),),
    breakdown=Breakdown("buff", "Best buff", ("gain",)),
    down=("buff",),
    across=("hit",),
)


def attack(
    *,
    attackers: Annotated[Values, axes.ATTACKERS] = 1,
    attacks: Annotated[Values, axes.ATTACKS] = "10,20",
    hit: Annotated[Values, axes.HIT] = "2..6",
    strength: Annotated[Values, axes.STRENGTH] = "4,8",
    wound: Annotated[Values | None, axes.WOUND] = "none",
    ap: Annotated[Values, axes.AP] = "0,2",
    damage: Annotated[Values, axes.DAMAGE] = "1,d3",
    keywords: Annotated[Values, axes.KEYWORDS] = "none",
    toughness: Annotated[Values, axes.TOUGHNESS] = 4,
    save: Annotated[Values, axes.SAVE] = "3,5",
    invulnerable: Annotated[Values, axes.INVULNERABLE] = 7,
    ward: Annotated[Values, axes.WARD] = 7,
    wounds: Annotated[Values, axes.WOUNDS] = "2,3",
    models: Annotated[Values, axes.MODELS] = 10,
    traits: Annotated[Values, axes.TRAITS] = "none",
    buff: Annotated[Values, axes.BUFF] = _BUFFS,
    excess: Annotated[Values, axes.EXCESS] = "lost",
    needed: Annotated[Values, axes.NEEDED] = 1,
    edition: Annotated[Values, axes.EDITION] = "40k-10",
    together: Annotated[str | None, _TOGETHER] = None,
    cost: Annotated[str | None, _COST] = None,
    **shared: Unpack[SharedKeywords],
) -> "pd.DataFrame":
    """
    >>> attack(attacks=12, hit=3, buff="none,reroll hits").gain.round(3).tolist()
    [0.0, 0.333]
    """


KIND = Kind(
    function=attack,
    details="It follows the hit, wound, save and damage rolls on d6s.",
    usage=(
        "Once you give any part of the weapon or the target, the parts that you leave out are plain: 10 attacks at "
        "4+, strength 4, ap 0 and damage 1, against toughness 4, a save of 4+ and 1 wound."
    ),
    question="Should I reroll hits, or take +1 to hit?",
    example="--attacks 20 --hit 3 --ap 1 --save 3 --wounds 2 --models 5",
    kernel=kernel,
    results=(
        common.chance("psuccess", "Chance of slaying enough", "The chance of slaying at least the models needed."),
        common.chance("pwipe", "Chance of slaying all", "The chance of slaying the whole unit."),
        Column("mean_hits", "Mean hits", "The mean number of hits, with those that criticals add.", "decimal"),
        Column("mean_wounds", "Mean wounds", "The mean number that wound, or skip that roll.", "decimal"),
        Column("mean_unsaved", "Mean unsaved wounds", "The mean number that are not saved.", "decimal"),
        Column("mean_damage", "Mean damage", "After modifiers and wards, before any excess is lost.", "decimal"),
        Column("mean_lost", "Wounds lost", "The mean of the wounds that the unit really loses.", "decimal"),
        Column("mean_slain", "Models slain", "The mean number of models slain.", "decimal"),
        Column("low_slain", "Slain on a bad roll", "The 5th percentile of the models slain.", "whole"),
        Column("high_slain", "Slain on a good roll", "The 95th percentile of the models slain.", "whole"),
        Column(
            "gain",
            "Gain from the buff",
            "mean_lost over that of the same row with no buff, minus 1.",
            "percent",
            favors_attacker=False,
        ),
        Column(
            "cost",
            "Cost",
            "From the column that cost names; for a squad, the sum.",
            "number",
            added_by="cost",
        ),
        Column(
            "lost_per_100",
            "Wounds lost per 100 points",
            "mean_lost for each 100 of cost. Empty if there is no cost.",
            "decimal",
            added_by="cost",
            preferred_to="mean_lost",
        ),
        Column("ignored", "Ignored", "The words in your list that are no known effect.", "text"),
    ),
    joint_limits=JOINT_LIMITS,
    grouping=SQUADS,
    defaults=_defaults,
    cautions=_cautions,
    dependent_defaults={"excess": DependentDefault("edition", {name: one.excess for name, one in EDITIONS.items()})},
    swept=("buff",),
    ranking=Ranking(
        "buff",
        "mean_lost",
        ("mean_lost", "lost_per_100", "gain", "mean_slain", "low_slain", "high_slain", "psuccess", "pwipe", "ignored"),
    ),
    glossary=glossary(),
    layout=Layout(("attacks", "strength", "ap", "damage", "save", "wounds", "hit"), ("buff",), "mean_lost"),
    chart=Chart("bar", "hit", "buff", y="gain"),
    presentation=_PRESENTATION,
    block_rows=2**18,
)
