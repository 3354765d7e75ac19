"""Exact answers by plain counting, straight from the definitions. Nothing here comes from the package."""

import math
import operator
from collections import Counter, defaultdict
from functools import cache
from itertools import accumulate, product
from numbers import Integral

import gmpy2

Fraction = gmpy2.mpq  # as exact as the standard library's, and many times faster


def die(size, rerolls, low_face):
    """Integer weights by face."""
    numerator, parts = map(int, Fraction(str(rerolls)).as_integer_ratio())
    whole, extra = divmod(abs(numerator), parts)
    faces = range(low_face, size + 1)
    weights = [
        (parts - extra) * len(faces) * ((i + 1) ** (whole + 1) - i ** (whole + 1))
        + extra * ((i + 1) ** (whole + 2) - i ** (whole + 2))
        for i in range(len(faces))
    ]
    return dict(zip(faces, weights if numerator >= 0 else weights[::-1], strict=True))


def first(low, high, test):
    """The first whole number in low..high that passes a test which, once passed, stays passed."""
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if test(middle) else (middle + 1, high)
    return low


def results(chance, mean, low, high, top):
    """The columns of a table, from margins in points."""
    points = {"mhit": mean, "lowhit": low, "hihit": high, "ehit": chance * mean if chance else 0}
    return {
        "psuccess": chance,
        **{name: None if value is None else Fraction(value) / top for name, value in points.items()},
        **{f"{name}_points": value for name, value in points.items()},
    }


def summary(hits, top):
    """The columns of a table, from the chance of each hitting margin."""
    hits = {margin: chance for margin, chance in sorted(hits.items()) if chance}
    chance = sum(hits.values())
    if not chance:
        return results(0, None, None, None, top)
    shares = dict(zip(hits, accumulate(Fraction(p) / chance for p in hits.values()), strict=True))
    low, high = (min(m for m, share in shares.items() if share >= Fraction(n, 100)) for n in (5, 95))
    return results(chance, Fraction(sum(m * p for m, p in hits.items())) / chance, low, high, top)


def contest(offense, defense, modifier, ties, percentiles, top):
    bottom, total = min(offense), sum(offense.values()) * sum(defense.values())
    at_least = [*accumulate(reversed(offense.values()))][::-1]
    moment = [*accumulate(face * weight for face, weight in reversed(offense.items()))][::-1]

    def tail(margin, table=at_least, weights=defense):
        """Over the defense's faces, sum the weight times the table's entry for the offense's face with this margin."""
        shift = margin + min(defense) - modifier - bottom
        entries = [table[0]] * min(max(-shift, 0), len(defense)) + table[max(shift, 0) :]
        return sum(map(operator.mul, weights.values(), entries))

    least, most = (0 if ties == "win" else 1), max(offense) + modifier - min(defense)
    hits, tie = tail(least), {"ptie": Fraction(tail(0) - tail(1), total)}
    if not hits:
        return results(0, None, None, None, top) | tie
    if percentiles is None:
        low = high = 0
    else:
        low = first(least, most, lambda m: 100 * (hits - tail(m + 1)) >= 5 * hits)
        if percentiles == "standard":
            high = first(least, most, lambda m: 100 * (hits - tail(m + 1)) >= 95 * hits)
        else:
            high = max(low, first(least, most, lambda m: 100 * (hits - tail(m + 1)) > 95 * hits) - 1)
    points = tail(least, moment) + tail(
        least, weights={face: (modifier - face) * weight for face, weight in defense.items()}
    )
    return results(Fraction(hits, total), Fraction(points, hits), low, high, top) | tie


def opposed(
    offense_die, offense_rerolls, defense_die, defense_rerolls, modifier=0, low_face=0, ties="lose", percentiles="inner"
):
    offense, defense = die(offense_die, offense_rerolls, low_face), die(defense_die, defense_rerolls, low_face)
    return contest(offense, defense, modifier, ties, percentiles, offense_die)


def target(offense_die, offense_rerolls, target, modifier=0, low_face=0, ties="lose", percentiles="inner"):
    return contest(die(offense_die, offense_rerolls, low_face), {target: 1}, modifier, ties, percentiles, offense_die)


def worth(offense_die, offense_rerolls, defense_die, defense_rerolls, side, measure, low_face, ties):
    column = "psuccess" if measure == "psuccess" else "ehit_points"
    dice = {
        "offense_die": offense_die,
        "offense_rerolls": Fraction(str(offense_rerolls)),
        "defense_die": defense_die,
        "defense_rerolls": Fraction(str(defense_rerolls)),
    }

    def value(**changes):
        return opposed(**dice | changes, low_face=low_face, ties=ties, percentiles=None)[column]

    def enough(size):
        gap = value(**{f"{side}_die": size}) - after
        return gap >= 0 if side == "offense" else gap <= 0

    after = value(**{f"{side}_rerolls": dice[f"{side}_rerolls"] + 1})
    size = own = dice[f"{side}_die"]
    while not enough(size):
        if size == 100_000:
            return {"before": value(), "after": after, "equivalent_die": None, "worth": None}
        size = min(size * 8, 100_000)
    size = first(own, size, enough)
    return {"before": value(), "after": after, "equivalent_die": size, "worth": size - dice[f"{side}_die"]}


def passes(face, size, target, modifier, naturals):
    if face == 1 and naturals in ("one_fails", "both"):
        return False
    return (face == size and naturals in ("top_succeeds", "both")) or face + modifier >= target


def wants_reroll(face, size, target, rerolls, modifier, rule, naturals):
    now, plain = passes(face, size, target, modifier, naturals), passes(face, size, target, 0, naturals)
    if rerolls > 0:
        return {"ones": face == 1, "unmodified": not now and not plain, "push": not now and face != 1}.get(
            rule, not now
        )
    return {"ones": face == size, "unmodified": now and plain, "push": now and face != size}.get(rule, now)


def final_face(size, target, rerolls, modifier, rule, naturals):
    if rule == "best":
        weights = die(size, rerolls, 1)
        total = sum(weights.values())
        return {face: Fraction(weight, total) for face, weight in weights.items()}
    chances = {face: Fraction(1, size) for face in range(1, size + 1)}
    again = {face for face in chances if wants_reroll(face, size, target, rerolls, modifier, rule, naturals)}
    for _ in range(abs(rerolls)):
        share = sum((chances[face] for face in again), Fraction(0)) / size
        chances = {face: share + (0 if face in again else chance) for face, chance in chances.items()}
    return chances


def modifier(die, target, rerolls, modifier, rule, naturals):
    hits = defaultdict(int)
    for face, chance in final_face(die, target, rerolls, modifier, rule, naturals).items():
        if passes(face, die, target, modifier, naturals):
            hits[max(0, face + modifier - target)] += chance
    plain = Fraction(sum(passes(face, die, target, 0, naturals) for face in range(1, die + 1)), die)
    return summary(hits, die) | {"gain": sum(hits.values()) - plain}


def equivalence(size, rerolls):
    chances = final_face(size, 0, rerolls, 0, "best", "off")
    rerolled = {t: sum(p for face, p in chances.items() if face >= t) for t in chances}

    def gaps(bonus):
        return [abs(p - Fraction(sum(face + bonus >= t for face in chances), size)) for t, p in rerolled.items()]

    best = min(range(-size, size + 1), key=lambda bonus: (sum(gaps(bonus)), abs(bonus)))
    shift = sum(face * p for face, p in chances.items()) - Fraction(size + 1, 2)
    return {"best_modifier": best, "mean_gap": sum(gaps(best)) / size, "max_gap": max(gaps(best)), "mean_shift": shift}


def bucket(dice, die, target, needed, rerolls, modifier, rule, naturals, budget):
    """Go through the dice one by one, spending the budget on the first that want a reroll."""
    further = final_face(die, target, rerolls - (rerolls > 0) + (rerolls < 0), modifier, rule, naturals)
    second = sum(p for face, p in further.items() if passes(face, die, target, modifier, naturals))
    kinds = Counter(
        (
            rerolls != 0 and wants_reroll(face, die, target, rerolls, modifier, rule, naturals),
            passes(face, die, target, modifier, naturals),
        )
        for face in range(1, die + 1)
    )
    states = {(0, 0): Fraction(1)}
    for _ in range(dice):
        following = defaultdict(int)
        for ((hits, spent), chance), ((wants, hit), faces) in product(states.items(), kinds.items()):
            share = chance * faces / die
            if wants and (budget is None or spent < budget):
                following[hits + 1, spent + (budget is not None)] += share * second
                following[hits, spent + (budget is not None)] += share * (1 - second)
            else:
                following[hits + hit, spent] += share
        states = following
    counts = defaultdict(int)
    for (hits, _), chance in states.items():
        counts[hits] += chance
    spread = summary(counts, 1)
    return {
        "psuccess": sum(chance for hits, chance in counts.items() if hits >= needed),
        "mean_hits": spread["mhit"],
        "low_hits": spread["lowhit"],
        "high_hits": spread["hihit"],
    }


FUDGE = (-1, 0, 1)


@cache
def throws(faces, dice):
    """The chance of each sorted throw."""
    counts = Counter(tuple(sorted(throw)) for throw in product(faces, repeat=dice))
    return {throw: Fraction(count, len(faces) ** dice) for throw, count in counts.items()}


def mix(parts):
    totals = defaultdict(int)
    for weight, part in parts:
        for total, chance in part.items():
            totals[total] += weight * chance
    return totals


@cache
def fresh_totals(faces, dice):
    return mix((chance, {sum(throw): 1}) for throw, chance in throws(faces, dice).items())


def reroll_lowest(faces, throw, count):
    return {sum(throw[count:]) + new: chance for new, chance in fresh_totals(faces, count).items()}


@cache
def all_at_once(faces, throw, skill, goal):
    """How many dice to reroll, and the chance of success then."""

    def merit(count):
        totals = reroll_lowest(faces, throw, count)
        return sum(p for t, p in totals.items() if t >= goal), sum(t * p for t, p in totals.items()), -count

    count = max(range(min(skill, len(throw)) + 1), key=merit)
    return count, merit(count)[0]


@cache
def play(faces, throw, done, skill, strategy, goal):
    """The chance of each final total. `done` is the sum of the dice that may not be rerolled."""
    mean, total = Fraction(sum(faces), len(faces)), sum(throw) + done
    if strategy == "conservative":
        return reroll_lowest(faces, throw, min(skill, sum(face < mean for face in throw)))
    if strategy == "risky":
        return reroll_lowest(faces, throw, min(skill, sum(face <= mean for face in throw)))
    if strategy == "all_at_once":
        return reroll_lowest(faces, throw, all_at_once(faces, throw, skill, goal)[0])
    if total >= goal or not skill or not throw or (strategy != "whole_roll" and throw[0] == faces[-1]):
        return {total: 1}
    if strategy == "whole_roll":
        return pool_totals(faces, len(throw), skill - 1, strategy, goal)
    if strategy == "repeatable":
        following = [(tuple(sorted((*throw[1:], new))), 0) for new in faces]
    else:
        following = [(throw[1:], done + new) for new in faces]
    return mix((Fraction(1, len(faces)), play(faces, *state, skill - 1, strategy, goal)) for state in following)


@cache
def pool_totals(faces, dice, skill, strategy, goal):
    return mix((chance, play(faces, throw, 0, skill, strategy, goal)) for throw, chance in throws(faces, dice).items())


def pool(faces, dice, skill, strategy, target, modifier):
    goal = target - modifier
    totals = pool_totals(faces, dice, skill, strategy, goal)
    return summary({total - goal: p for total, p in totals.items() if total >= goal}, dice * faces[-1])


def without_points(expected):
    return {name: value for name, value in expected.items() if not name.endswith("_points")}


def check(row, expected):
    """Assert the promised accuracy on every expected column. The row must have them all."""
    assert expected
    for name in expected:
        value, exact = row[name], expected[name]
        if exact is None:
            assert value is None or math.isnan(value), (name, row)
        elif isinstance(exact, Integral) or name in ("lowhit", "hihit"):
            assert value == float(exact), (name, exact, row)
        elif 0 < abs(exact) < 1e-300:
            assert 0 < abs(value) < 1e-300, (name, row)
        else:
            assert abs(Fraction(value) - exact) <= abs(exact) / 10**9, (name, float(exact), row)
        if name == "psuccess":
            assert (value == 1) == (exact == 1), row
