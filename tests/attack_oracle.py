"""A wargame attack in fractions, walking the dice one by one. Nothing here comes from the package.

Effects are keywords here. Rolls are their chances by total.
"""

from collections import defaultdict
from functools import cache
from itertools import accumulate, product
from math import ceil

from tests import oracle
from tests.oracle import Fraction
from tests.roll_oracle import combine

SIXTH = Fraction(1, 6)
FACES = range(1, 7)


def fixed(total):
    return {total: Fraction(1)}


def result_of(face, needed, modifier, critical, criticals_pass):
    reaches = face > 1 and face + max(-1, min(1, modifier)) >= needed
    if face >= critical and (reaches or criticals_pass):
        return "crit"
    return "pass" if reaches else "fail"


def is_rerolled(face, result, reroll):
    return {"ones": face == 1, "failures": result == "fail", "fish": result != "crit"}.get(reroll, False)


def roll_die(rule, reroll, has_spare):
    """Yields the chance, the result, and whether the single reroll is still in hand."""
    for face in FACES:
        first = result_of(face, *rule)
        again = is_rerolled(face, first, reroll)
        spends = not again and first == "fail" and has_spare
        if again or spends:
            yield from ((SIXTH**2, result_of(second, *rule), has_spare and not spends) for second in FACES)
        else:
            yield SIXTH, first, has_spare


def cover_of(row, effects):
    """The edition whose cover applies, if any."""
    get, is_11th = effects.get, row["edition"] == "40k-11"
    has_cover = get("cover") or (get("stealth") and is_11th)
    return row["edition"] if has_cover and not get("ignores_cover") and not (get("psychic") and is_11th) else None


def hit_rule(row, effects):
    get, cover, edition = effects.get, cover_of(row, effects), row["edition"]
    needed = row["hit"] and min(row["hit"] + (cover == "40k-11"), 6)
    penalty = get("less_hit", 0) + (cover == "sigmar-4") + (get("stealth", 0) and edition == "40k-10")
    modifier = get("hit", 0) - (0 if get("psychic") and edition == "40k-11" else penalty)
    has_ability = bool(get("sustained") or get("lethal") or get("mortal"))
    return needed, modifier, get("critical_hit", 6), edition != "sigmar-4" or has_ability


def wound_rule(row, effects):
    strength, toughness = row["strength"], row["toughness"]
    steps = {2: strength >= 2 * toughness, 3: strength > toughness, 4: strength == toughness}
    steps |= {6: 2 * strength <= toughness, 5: True}
    needed = row["wound"] or next(face for face, applies in steps.items() if applies)
    return needed, effects.get("wound", 0), effects.get("critical_wound", 6), row["edition"] != "sigmar-4"


def save_chance(row, effects):
    ap = max(row["ap"] + effects.get("ap", 0), 0)
    cover = cover_of(row, effects) == "40k-10" and not (row["save"] <= 3 and ap == 0)
    net = min(effects.get("save", 0) + cover - ap, 1)

    def passes(face):
        return face > 1 and (face + net >= row["save"] or face >= row["invulnerable"])

    def is_saved(first, second):
        again = {"ones": first == 1, "failures": not passes(first)}.get(effects.get("save_reroll"))
        return passes(second if again else first)

    return SIXTH**2 * sum(is_saved(*faces) for faces in product(FACES, FACES))


def unsaved_wounds(row, effects):
    """The chance of each number of unsaved wounds, and the mean hits and wounds on the way."""
    get, saves = effects.get, save_chance(row, effects)
    means = defaultdict(Fraction)

    @cache
    def outcomes(*die):
        return oracle.mix((chance, {(result, spare): 1}) for chance, result, spare in roll_die(*die)).items()

    # A state is the attacks left, the hits waiting for a wound roll, the unsaved wounds, and the two single rerolls.
    states = {(count, 0, 0, get("one_hit", False), get("one_wound", False)): p for count, p in row["attacks"].items()}
    done = defaultdict(Fraction)
    while states:
        following = defaultdict(Fraction)

        def wound(chance, state, may_save, following=following):
            means["mean_wounds"] += chance
            stopped = saves * may_save
            following[state] += chance * stopped
            following[*state[:2], state[2] + 1, *state[3:]] += chance * (1 - stopped)

        for (left, waiting, count, one_hit, one_wound), chance in states.items():
            if waiting:
                die = wound_rule(row, effects), get("wound_reroll"), one_wound
                for (result, spare), p in outcomes(*die):
                    state = left, waiting - 1, count, one_hit, spare
                    if result == "fail":
                        following[state] += chance * p
                    else:
                        wound(chance * p, state, not (result == "crit" and get("devastating")))
            elif left:
                die = hit_rule(row, effects), get("hit_reroll"), one_hit
                for (result, spare), p in outcomes(*die) if row["hit"] else [(("pass", one_hit), 1)]:
                    for added, q in (get("sustained", fixed(0)) if result == "crit" else fixed(0)).items():
                        hits = added + (result != "fail")
                        means["mean_hits"] += chance * p * q * hits
                        if result == "crit" and (get("mortal") or get("lethal")):
                            wound(chance * p * q, (left - 1, added, count, spare, one_wound), not get("mortal"))
                        else:
                            following[left - 1, hits, count, spare, one_wound] += chance * p * q
            else:
                done[count] += chance
        states = {state: chance for state, chance in following.items() if chance}
    return done, {name: means[name] for name in ("mean_hits", "mean_wounds")}


def damage_of(row, effects):
    def modified(two):
        own, bonus = two[0], two[1] + effects.get("damage", 0)
        if effects.get("half") and row["edition"] == "40k-11":
            own, bonus = ceil((own + bonus) / 2), 0
        elif effects.get("half") and row["edition"] == "sigmar-4":
            own = max(own // 2, 1)
        elif effects.get("half"):
            own = ceil(own / 2)
        return max(own + bonus - effects.get("less_damage", 0), 1)

    own = row["damage"]
    if effects.get("damage_reroll"):
        own = oracle.mix((chance, own if total < mean(own) else fixed(total)) for total, chance in own.items())
    rolled = combine([own, effects.get("more_damage", fixed(0))], modified)
    point, parts, through = {1: SIXTH * (row["ward"] - 1), 0: SIXTH * (7 - row["ward"])}, [], fixed(0)
    for points in range(max(rolled) + 1):
        parts.append((rolled.get(points, 0), through))
        through = combine([through, point], sum)
    return oracle.mix(parts)


def attacks_of(row, effects, models):
    each = combine([row["attacks"], effects.get("more_attacks", fixed(0))], sum)
    attacks = fixed(row["attackers"] * (models // 5) * effects.get("blast", 0))
    for _ in range(row["attackers"]):
        attacks = combine([attacks, each], sum)
    return attacks


def fire(row, effects, lost):
    """The wounds that the unit has lost after one weapon, given those it had lost before; and the weapon's means."""
    attacks = attacks_of(row, effects, row["models"])
    unsaved, means = unsaved_wounds(row | {"attacks": attacks}, effects)
    damage, wounds = damage_of(row, effects), row["wounds"]

    def take(two):
        lost, points = two
        return min(
            lost + points,
            wounds * (row["models"] if row["excess"] == "carries" else min(lost // wounds + 1, row["models"])),
        )

    parts = []
    for count in range(max(unsaved) + 1):
        parts.append((unsaved.get(count, 0), lost))
        lost = combine([lost, damage], take)
    return oracle.mix(parts), means | {"mean_unsaved": mean(unsaved), "mean_damage": mean(unsaved) * mean(damage)}


def mean(chances):
    return sum(total * chance for total, chance in chances.items())


def in_order(weapons):
    """The outcome of some weapons, each a row and its effects, with no choice left to make."""
    lost, means = fixed(0), defaultdict(Fraction)
    for row, effects in weapons:
        lost, own = fire(row, effects, lost)
        for name, value in own.items():
            means[name] += value
    return means | losses(lost, [row["wounds"]] * row["models"], row["needed"])


def losses(lost, wounds, needed):
    """`wounds` has those of each model, in order."""
    slain = combine([lost], lambda one: sum(total <= one[0] for total in accumulate(wounds)))
    spread = oracle.summary(slain, 1)
    return {
        "psuccess": sum(p for count, p in slain.items() if count >= needed),
        "pwipe": slain.get(len(wounds), 0),
        "mean_lost": mean(lost),
        "mean_slain": spread["mhit"],
        "low_slain": spread["lowhit_points"],
        "high_slain": spread["hihit_points"],
    }


def squad(weapons, single_rerolls=()):
    """The best outcome over all the choices: which weapon gets each single reroll, and which decline lethal hits."""
    may_decline = [row["edition"] == "40k-11" and "lethal" in effects for row, effects in weapons]
    outcomes = []
    for owners in product(range(len(weapons)), repeat=len(single_rerolls)):
        for declines in product(*([False, True] if may else [False] for may in may_decline)):
            chosen = [dict(effects) for _, effects in weapons]
            for name, owner in zip(single_rerolls, owners, strict=True):
                chosen[owner][name] = True
            for effects, is_declined in zip(chosen, declines, strict=True):
                effects["lethal"] = effects.get("lethal") and not is_declined
            outcomes.append(in_order([(row, effects) for (row, _), effects in zip(weapons, chosen, strict=True)]))
    return max(outcomes, key=lambda outcome: (outcome["mean_lost"], outcome["mean_unsaved"]))


def attack(row, effects):
    return squad([(row, effects)])
