"""Random rolls with their exact distributions, by going through every throw. Nothing here comes from the package."""

import math
import operator
from collections import defaultdict
from itertools import product
from typing import NamedTuple

from tests import oracle
from tests.oracle import Fraction

TESTS = {"=": operator.eq, "<=": operator.le, ">=": operator.ge}


class Known(NamedTuple):
    text: str
    chances: dict  # by total
    natural: dict  # the same, with constants left out


def combine(distributions, join):
    """Count in integers over a common denominator, which is many times quicker than adding fractions."""
    scales = [math.lcm(*(chance.denominator for chance in one.values())) for one in distributions]
    counts = [
        [int(chance * scale) for chance in one.values()] for one, scale in zip(distributions, scales, strict=True)
    ]
    found = defaultdict(int)
    for throw, ways in zip(product(*distributions), product(*counts), strict=True):
        found[join(list(throw))] += math.prod(ways)
    return {total: Fraction(ways, math.prod(scales)) for total, ways in found.items() if ways}


def best_of(chances, rerolls, pick=max, other=min):
    result = chances
    for _ in range(abs(rerolls)):
        result = combine([result, chances], pick if rerolls > 0 else other)
    return result


def uniform(faces):
    return {face: Fraction(faces.count(face), len(faces)) for face in faces}


def random_keep(rng, count):
    """Its text, and the slice of the sorted values that it keeps."""
    some = rng.randint(1, count - 1)
    choices = [(f"kh{some}", slice(-some, None)), (f"kl{some}", slice(some)), (f"dl{some}", slice(some, None))]
    choices += [(f"ph{some}", slice(-some)), *([("dl1dh1", slice(1, -1))] if count > 2 else [])]
    return rng.choice(choices)


def random_dice(rng):
    count, sides = rng.randint(1, 4), rng.choice([2, 3, 4, 5, 6])
    custom = [rng.randint(-3, 5) for _ in range(rng.randint(1, 5))]
    name, faces = rng.choice(
        [(sides, [*range(1, sides + 1)])] * 3 + [("F", [-1, 0, 1]), (f"{{{str(custom)[1:-1]}}}", custom)]
    )
    text, die = f"{count}d{name}", uniform(faces)

    def test():
        sign, number = rng.choice(list(TESTS)), rng.choice(list(die))
        return f"{sign}{number}", lambda face: TESTS[sign](face, number)

    if rng.random() < 0.35:
        spelled, fits = test()
        if rng.random() < 0.5 and not all(map(fits, faces)):
            text, die = f"{text}rr{spelled}", uniform([face for face in faces if not fits(face)])
        else:
            text, die = f"{text}ro{spelled}", combine([die, die], lambda two: two[1] if fits(two[0]) else two[0])
    if rng.random() < 0.15:
        return exploding_once(rng, text, count, die, uniform(faces), test)
    if rng.random() < 0.2:
        word, limit = rng.choice(["min", "max"]), rng.choice(faces)
        text, die = f"{text}{word}{limit}", combine([die], lambda one: {"min": max, "max": min}[word](one[0], limit))
    kept, score = slice(None), int
    if count > 1 and rng.random() < 0.5:
        spelled, kept = random_keep(rng, count)
        text += spelled
    if rng.random() < 0.3:
        (spelled, good), (other, bad), fails = test(), test(), rng.random() < 0.5
        text += f"{spelled}f{other}" if fails else spelled

        def score(face):
            return good(face) - (fails and bad(face))

    chances = combine([die] * count, lambda throw: sum(map(score, sorted(throw)[kept])))
    return Known(text, chances, chances)


def exploding_once(rng, text, count, first, added, test):
    (spelled, explodes), (counted, good), counts = test(), test(), rng.random() < 0.3
    score = good if counts else int
    die = combine([first, added], lambda two: score(two[0]) + (score(two[1]) if explodes(two[0]) else 0))
    chances = combine([die] * count, sum)
    # The natural range leaves explosions out.
    natural = combine([first] * count, lambda throw: sum(map(score, throw)))
    return Known(f"{text}xo{spelled}" + (f"cs{counted}" if counts else ""), chances, natural)


def random_group(rng):
    rolls = [random_roll(rng, terms=1, groups=False) for _ in range(rng.randint(2, 3))]
    sides = ([roll.chances for roll in rolls], [roll.natural for roll in rolls])
    texts = [roll.text for roll in rolls]
    members, (spelled, kept) = ",".join(texts), random_keep(rng, len(rolls))
    text, kept = rng.choice(
        [
            (f"{{{members}}}{spelled}", kept),
            (f"({members}){spelled}", kept),
            (f"max({members})", slice(-1, None)),
            (f"min({members})", slice(1)),
            (f"{{{members}}}", slice(None)),
            (f"({'+'.join(texts)})", slice(None)),
        ]
    )
    return Known(text, *(combine(side, lambda totals: sum(sorted(totals)[kept])) for side in sides))


def random_roll(rng, terms=2, groups=True):
    text, chances, natural = "", {0: Fraction(1)}, {0: Fraction(1)}
    for _ in range(rng.randint(1, terms)):
        term = random_group(rng) if groups and rng.random() < 0.25 else random_dice(rng)
        rerolls, times = rng.choice([0, 0, 0, 1, -2]), rng.choice([1, 1, 1, 1, -1, 2, -3])
        text += ("-" if times < 0 else "+") + term.text + (f"({rerolls}x)" if rerolls else "")
        text += f"*{abs(times)}" if abs(times) > 1 else ""
        chances, natural = (
            combine([total, best_of(part, rerolls)], lambda two, times=times: two[0] + times * two[1])
            for total, part in ((chances, term.chances), (natural, term.natural))
        )
    constant = rng.choice([0, 0, 2, -3])
    return Known(f"{text}{constant:+}".lstrip("+"), {total + constant: p for total, p in chances.items()}, natural)


def margins(chances, least, top):
    """The columns of a table, from the chance of every margin."""
    expected = oracle.summary({margin: p for margin, p in chances.items() if margin >= least}, max(top, 1))
    if top <= 0:
        expected |= dict.fromkeys(["mhit", "lowhit", "hihit", "ehit"])
    return expected | {"ptie": chances.get(0, 0)}


def mean(chances):
    return sum(total * chance for total, chance in chances.items())


def check(roll, rerolls, target, modifier, succeed):
    sign = 1 if succeed == "at_least" else -1
    totals = best_of(roll.chances, sign * rerolls)
    expected = margins({sign * (t + modifier - target): p for t, p in totals.items()}, 0, max(roll.natural))

    def gap(eased):
        plain = sum(p for total, p in roll.chances.items() if sign * (total + modifier - target) + eased >= 0)
        return abs(plain - expected["psuccess"]), abs(eased)

    reach = max(totals) - min(totals) + 1
    return expected | {"mean": mean(totals) + modifier, "worth": min(range(-reach, reach + 1), key=gap)}


def contest(offense, offense_rerolls, defense, defense_rerolls, modifier, ties):
    sides = best_of(offense.chances, offense_rerolls), best_of(defense.chances, defense_rerolls)
    return margins(combine(sides, lambda two: two[0] + modifier - two[1]), int(ties == "lose"), max(offense.natural))


def strike(natural, rerolls, bonus, armor, crit, dice, constant, attacks):
    def kind(two):
        return "miss" if two[0] == 1 else "crit" if two[0] >= crit else "hit" if sum(two) >= armor else "miss"

    kinds = defaultdict(int, combine([best_of(natural, rerolls), bonus], kind))
    damage = {"miss": {0: 1}, "hit": [dice], "crit": [dice, dice]}
    damage |= {name: combine(damage[name], lambda rolled: max(sum(rolled) + constant, 0)) for name in ("hit", "crit")}
    one, total = oracle.mix((chance, damage[name]) for name, chance in kinds.items()), {0: Fraction(1)}
    for _ in range(attacks):
        total = combine([total, one], sum)
    spread = oracle.summary(total, 1)
    return {
        "psuccess": kinds["hit"] + kinds["crit"],
        "pcrit": kinds["crit"],
        "mean_damage": spread["mhit"],
        "low_damage": spread["lowhit"],
        "high_damage": spread["hihit"],
    }
