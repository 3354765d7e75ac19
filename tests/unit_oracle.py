"""A squad against a unit of several rows, in fractions. It rolls one die at a time, and tries every use of each reroll.

Nothing here comes from the package. A weapon is a list, with a row and its effects for each of the unit's rows. What
follows from any point on is an *ending*: the chance of each number of wounds lost, and the means under their names.
"""

from functools import cache
from itertools import accumulate, product

from tests import oracle
from tests.attack_oracle import (
    FACES,
    SIXTH,
    attacks_of,
    damage_of,
    fixed,
    hit_rule,
    is_rerolled,
    losses,
    mean,
    result_of,
    save_chance,
    wound_rule,
)

MEANS = ("mean_hits", "mean_wounds", "mean_unsaved", "mean_damage")
# The chosen rerolls for each kind of roll. Of equally good ones, the first is spent.
CHOSEN = {"hit": ("own_roll", "one_roll"), "wound": ("own_roll", "one_roll")}
CHOSEN["damage"] = ("own_damage", "own_roll", "one_damage", "one_roll")


def plus(ending, name, amount):
    return ending | {name: ending.get(name, 0) + amount}


def mean_lost(ending):
    return mean({lost: chance for lost, chance in ending.items() if lost not in MEANS})


def roll(kind, chances, is_again, then, held, is_failure=lambda face: False):
    """`then` gives the ending after a face, with the rerolls that are left."""

    @cache
    def again(left):
        return oracle.mix((chance, then(face, left)) for face, chance in chances.items())

    def best(face):
        if is_again(face):
            return again(held)
        if is_failure(face) and f"one_{kind}" in held:
            return again(held - {f"one_{kind}"})
        plays = [then(face, held), *(again(held - {name}) for name in CHOSEN[kind] if name in held)]
        return max(plays, key=mean_lost)

    return oracle.mix((chance, best(face)) for face, chance in chances.items())


def in_order(weapons, shared):
    """The ending of a whole squad, which shares the rerolls named in `shared`."""
    members = [number for number, (row, _) in enumerate(weapons[0]) for _ in range(row["models"])]
    wounds = [weapons[0][number][0]["wounds"] for number in members]
    ends = list(accumulate(wounds))

    def own_rerolls(place):
        names = {"one_hit": "one_hit", "one_wound": "one_wound", "one_damage": "own_damage", "one_roll": "own_roll"}
        return frozenset(own for name, own in names.items() if weapons[place][0][1].get(name))

    def model_at(lost):
        return min(sum(end <= lost for end in ends), len(ends) - 1)

    def d6(kind, rule, place, held, then):
        reroll, chances = weapons[place][0][1].get(f"{kind}_reroll"), dict.fromkeys(FACES, SIXTH)
        return roll(
            kind,
            chances,
            lambda face: is_rerolled(face, result_of(face, *rule), reroll),
            lambda face, left: then(result_of(face, *rule), left),
            held,
            lambda face: result_of(face, *rule) == "fail",
        )

    @cache
    def weapon(place, lost, held):
        if place == len(weapons):
            return fixed(lost)
        counts = attacks_of(*weapons[place][0], len(members))
        return oracle.mix((p, go_on(place, count, 0, lost, held | own_rerolls(place))) for count, p in counts.items())

    @cache
    def go_on(place, attacks, hits, lost, held):
        row, effects = weapons[place][0]

        @cache
        def after_wound_roll(result, left):
            if result == "fail":
                return go_on(place, attacks, hits - 1, lost, left)
            is_devastating = result == "crit" and weapons[place][members[model_at(lost)]][1].get("devastating")
            return wound(place, attacks, hits - 1, lost, left, not is_devastating)

        @cache
        def after_hit_roll(result, left):
            endings = []
            for added, chance in (effects.get("sustained", fixed(0)) if result == "crit" else fixed(0)).items():
                made = added + (result != "fail")
                is_lethal = effects.get("lethal") and not effects.get("declines")
                if result == "crit" and (effects.get("mortal") or is_lethal):
                    ending = wound(place, attacks - 1, added, lost, left, not effects.get("mortal"))
                else:
                    ending = go_on(place, attacks - 1, made, lost, left)
                endings.append((chance, plus(ending, "mean_hits", made)))
            return oracle.mix(endings)

        if hits:
            return d6("wound", wound_rule(row, effects), place, held, after_wound_roll)
        if not attacks:
            return weapon(place + 1, lost, held & shared)
        if not row["hit"]:
            return after_hit_roll("pass", held)
        return d6("hit", hit_rule(row, effects), place, held, after_hit_roll)

    @cache
    def wound(place, attacks, hits, lost, held, may_save):
        row, effects = weapons[place][members[model_at(lost)]]
        most = ends[-1] if row["excess"] == "carries" else ends[model_at(lost)]

        @cache
        def after_damage_roll(total, left):
            points = damage_of(row | {"damage": fixed(total)}, effects)
            endings = ((p, go_on(place, attacks, hits, min(lost + dealt, most), left)) for dealt, p in points.items())
            return plus(oracle.mix(endings), "mean_damage", mean(points))

        def is_low(total):
            return effects.get("damage_reroll") and total < mean(row["damage"])

        unsaved = plus(roll("damage", row["damage"], is_low, after_damage_roll, held), "mean_unsaved", 1)
        saves = save_chance(row, effects) * may_save
        ending = oracle.mix([(saves, go_on(place, attacks, hits, lost, held)), (1 - saves, unsaved)])
        return plus(ending, "mean_wounds", 1)

    ending = weapon(0, 0, shared)
    lost = {total: chance for total, chance in ending.items() if total not in MEANS and chance}
    return {name: ending.get(name, 0) for name in MEANS} | losses(lost, wounds, weapons[0][0][0]["needed"])


def given(weapon, **effects):
    (row, first), *others = weapon
    return [(row, first | effects), *others]


def rank(outcome):
    return outcome["mean_lost"], outcome["mean_unsaved"]


def with_best_lethal(weapon, shared):
    row, effects = weapon[0]
    choices = [weapon, given(weapon, declines=True)]
    may_decline = row["edition"] == "40k-11" and effects.get("lethal")
    return max(choices, key=lambda one: rank(in_order([one], shared))) if may_decline else weapon


def squad(weapons, single_rerolls=()):
    """The best outcome, over the weapons that could get one_hit and one_wound. The other rerolls are shared."""
    placed = [name for name in ("one_hit", "one_wound") if name in single_rerolls]
    shared, outcomes = frozenset(single_rerolls) - set(placed), []
    for owners in product(range(len(weapons)), repeat=len(placed)):
        chosen = list(weapons)
        for name, owner in zip(placed, owners, strict=True):
            chosen[owner] = given(chosen[owner], **{name: True})
        outcomes.append(in_order([with_best_lethal(weapon, shared) for weapon in chosen], shared))
    return max(outcomes, key=rank)
