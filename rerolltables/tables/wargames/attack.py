"""The `attack` table."""

from typing import Annotated, Unpack

from rerolltables.engine.wargames.editions import EDITIONS
from rerolltables.errors import InputError, Remedy
from rerolltables.notation.effects import glossary
from rerolltables.tables import common
from rerolltables.tables.declare.axes import Values
from rerolltables.tables.declare.columns import Column, normalize_name
from rerolltables.tables.declare.deferred import later, pd
from rerolltables.tables.declare.kind import (
    EXAMPLE,
    Chart,
    Default,
    Kind,
    Layout,
    Option,
    RowsPerCombination,
    SharedKeywords,
    Stated,
    Variant,
)
from rerolltables.tables.declare.number_axis import Numbers
from rerolltables.tables.declare.presentation import Alternative, Breakdown, Glossary, Phrase, Presentation, Ranking
from rerolltables.tables.wargames import attack_axes as axes
from rerolltables.tables.wargames.attack_limits import JOINT_LIMITS, SQUADS, UNITS
from rerolltables.tables.wargames.attack_questions import QUESTIONS
from rerolltables.tables.wargames.attack_review import Datasheets, review_effects

_KERNELS = "rerolltables.tables.wargames.attack_kernel"
_BUFFS = (
    "none,reroll hit 1s,reroll hits,+1 to hit,sustained hits 1,lethal hits,"
    "reroll wound 1s,reroll wounds,+1 to wound,+1 ap"
)
_TOGETHER = common.column_option(
    "The columns of your lists that name each weapon's squad, or each target's unit. A squad's weapons attack in "
    "order, and a unit's rows take attacks in order, so its leader comes last."
)
_SIGMAR_HEADERS = ("rend", "rnd", "health")
_COST = common.column_option(
    "The column of your list that holds the points, which add up in a squad. It adds cost and lost_per_100."
)
_BY_NUMBER = Option("A row for each number of models slain, with its chance and the chance of at least as many.")


def _defaults(stated: Stated) -> dict[str, Default]:
    defaults = {"excess": Default(lambda edition: EDITIONS[edition].excess, follows=("edition",))}
    headers = [header for header in stated.headers.values() if normalize_name(header) in _SIGMAR_HEADERS]
    if "edition" in stated.values or not headers:
        return defaults
    if not stated.values.keys() & {"strength", "toughness"}:
        return defaults | {"edition": Default("sigmar-4", reason=f"because of the column {headers[0]}")}
    if headers[0] == stated.headers.get("ap"):
        remedies = [Remedy("For Age of Sigmar", "edition", "sigmar-4"), Remedy("If not", "edition", "40k-10")]
        cause = f"the column {headers[0]} is from Age of Sigmar, but that game has no strength or toughness"
        raise InputError(cause, keywords=["edition"], remedies=remedies)
    return defaults


def _volley(attackers: int, attacks: str, hit: int | None) -> str:
    """Like `5 models with 2 attacks each, hitting on 3+`."""
    each = f"{attacks} attack" if attacks == "1" else f"{attacks} attacks"
    volley = f"{attackers} models with {each} each" if attackers > 1 else each
    return f"{volley} hitting {f'on {hit}+' if hit else 'automatically'}"


def _added_in_words(added: float | None) -> str:
    return f" The buff {'adds' if added > 0 else 'takes away'} {abs(added):,.2f} wounds." if added else ""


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
        "buff": "",
    },
    other_questions=QUESTIONS,
    opens_at={"hit": 4, "buff": "none"},
    sentences=("{volley}{buffed} will inflict {mean_lost} wounds and slay {mean_slain} models, on average.",),
    group_sentences=(
        "the attacks{buffed} inflict {mean_lost} wounds and slay {mean_slain} models, on average. They slay the whole "
        "unit with a chance of {pwipe}.{adds}",
        "the attacks{buffed} inflict {mean_lost} wounds and slay {mean_slain} models, on average.",
    ),
    phrases={
        "volley": Phrase(("attackers", "attacks", "hit"), _volley),
        "adds": Phrase(("added",), _added_in_words, may_lack=("added",)),
        "buffed": Phrase(("buff",), lambda buff: "" if buff == "none" else f", with {buff},"),
    },
    result_labels={"psuccess": "Chance of slaying {needed} or more"},
    alternatives=(Alternative("edition", "the edition {edition}"),),
    breakdown=Breakdown("buff", "Best buff", ("gain",)),
    ranking=Ranking(
        "buff",
        "mean_lost",
        (
            "mean_lost",
            "lost_per_100",
            "gain",
            "added",
            "mean_slain",
            "psuccess",
            "pwipe",
            "low_slain",
            "high_slain",
            "ignored",
        ),
    ),
    glossary=Glossary("Effects", '"and"', glossary()),
    down=("buff",),
    across=("hit",),
)

_DISTRIBUTION = Variant(
    kernel=later(_KERNELS, "distribution_kernel"),
    results=(
        common.unranked(common.chance("probability", "Chance of that many", "The chance of slaying just this many.")),
        common.chance("at_least", "Chance of at least that many", "The chance of slaying this many or more."),
    ),
    rows_per_combination=RowsPerCombination(
        {"slain": Numbers("Models slain", "How many models are slain.", 0, axes.MODELS.most)},
        ("models",),
        later(_KERNELS, "count_slain"),
    ),
    layout=Layout(("slain",), ("buff",), "at_least"),
    chart=Chart("line", "slain", "buff", y="at_least"),
    presentation=Presentation(
        sentences=("the attacks slay {slain} or more with a chance of {at_least}.",),
        breakdown=Breakdown("buff", "Best buff"),
    ),
)


def attack(
    *,
    attackers: Annotated[Values, axes.ATTACKERS] = 1,
    attacks: Annotated[Values, axes.ATTACKS, EXAMPLE] = 10,
    hit: Annotated[Values, axes.HIT, EXAMPLE] = 4,
    strength: Annotated[Values, axes.STRENGTH, EXAMPLE] = 4,
    wound: Annotated[Values | None, axes.WOUND] = "none",
    ap: Annotated[Values, axes.AP, EXAMPLE] = 0,
    damage: Annotated[Values, axes.DAMAGE, EXAMPLE] = 1,
    keywords: Annotated[Values, axes.KEYWORDS] = "none",
    toughness: Annotated[Values, axes.TOUGHNESS, EXAMPLE] = 4,
    save: Annotated[Values, axes.SAVE, EXAMPLE] = 4,
    invulnerable: Annotated[Values, axes.INVULNERABLE] = 7,
    ward: Annotated[Values, axes.WARD] = 7,
    wounds: Annotated[Values, axes.WOUNDS, EXAMPLE] = 1,
    models: Annotated[Values, axes.MODELS, EXAMPLE] = 10,
    traits: Annotated[Values, axes.TRAITS] = "none",
    buff: Annotated[Values, axes.BUFF] = _BUFFS,
    excess: Annotated[Values, axes.EXCESS] = "lost",
    needed: Annotated[Values, axes.NEEDED] = 1,
    edition: Annotated[Values, axes.EDITION] = "40k-10",
    together: Annotated[str | None, _TOGETHER] = None,
    cost: Annotated[str | None, _COST] = None,
    distribution: Annotated[bool, _BY_NUMBER] = False,
    **shared: Unpack[SharedKeywords],
) -> "pd.DataFrame":
    """
    >>> attack(attacks=12, hit=3, buff="none,reroll hits").gain.round(3).tolist()
    [0.0, 0.333]
    """


KIND = Kind(
    function=attack,
    details="It follows the hit, wound, save and damage rolls on d6s.",
    reroll="A reroll means rolling again, once, each die that a buff or an ability names, and the new roll stands.",
    question="Should I reroll hits, or take +1 to hit?",
    example="--attacks 20 --hit 3 --ap 1 --save 3 --wounds 2 --models 5",
    kernel=later(_KERNELS, "kernel"),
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
            favors="anybody",
        ),
        Column(
            "added",
            "Wounds added by the buff",
            "mean_lost minus that of the same row with no buff. Use it to choose who gets a buff.",
            "decimal",
        ),
        Column(
            "cost",
            "Cost",
            "From the column that cost names; for a squad, the sum.",
            "number",
            added_by="cost",
            favors="nobody",
        ),
        Column(
            "lost_per_100",
            "Wounds lost per 100 points",
            "mean_lost for each 100 of cost. Empty if there is no cost.",
            "decimal",
            added_by="cost",
            preferred_to="mean_lost",
        ),
        Column("ignored", "Ignored", "The words that are no known effect, or that belong to the other side.", "text"),
    ),
    joint_limits=JOINT_LIMITS,
    grouping={"attacker": SQUADS, "defender": UNITS},
    replaced_by={"strength": "wound", "toughness": "wound"},
    list_rules=Datasheets(),
    defaults=_defaults,
    review=review_effects,
    layout=Layout(("attacks", "strength", "ap", "damage", "save", "wounds", "hit"), ("buff",), "mean_lost"),
    chart=Chart("bar", "hit", "buff", y="gain"),
    presentation=_PRESENTATION,
    variants={common.DISTRIBUTION: _DISTRIBUTION},
    later_columns=("edition", "added"),
    block_rows=200_000,
)
