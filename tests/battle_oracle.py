"""A battle in fractions, with every unit and every throw of the dice. Nothing here comes from the package.

A unit is (faces, hits, dice, hp): the faces of its die, those that hit, its dice, and the hits that it can still take.
"""

from collections import Counter
from functools import cache
from itertools import product
from math import prod

from tests import oracle
from tests.oracle import Fraction


def after_hits(units, hits):
    units = list(units)
    for _ in range(hits):
        sturdy = [place for place, unit in enumerate(units) if unit[3] > 1]
        if sturdy:
            units[sturdy[0]] = (*units[sturdy[0]][:3], units[sturdy[0]][3] - 1)
        else:
            units = units[1:]
    return tuple(units)


def dice_of(units, max_dice):
    return tuple((faces, hits) for faces, hits, dice, _ in reversed(units) for _ in range(dice))[:max_dice]


@cache
def hits_of(dice, rerolls):
    chances, found = [Fraction(sum(face in hits for face in faces), len(faces)) for faces, hits in dice], Counter()

    def throws(some):
        for results in product((0, 1), repeat=len(some)):
            yield results, prod(chance if hit else 1 - chance for chance, hit in zip(some, results, strict=True))

    for first, chance in throws(chances):
        missed = sorted((one for one, hit in zip(chances, first, strict=True) if not hit), reverse=True)
        for second, again in throws(missed[:rerolls]):
            found[sum(first) + sum(second)] += chance * again
    return found


@cache
def sorted_throws(dice):
    throws = Counter(tuple(sorted(faces, reverse=True)) for faces in product(*(faces for faces, _ in dice)))
    return {throw: Fraction(count, throws.total()) for throw, count in throws.items()}


@cache
def paired_losses(ours, theirs, ties):
    found = Counter()
    for (one, chance), (other, more) in product(sorted_throws(ours).items(), sorted_throws(theirs).items()):
        pairs = list(zip(one, other, strict=False))
        found[sum(a < b or (a == b and ties == "foe") for a, b in pairs), sum(a > b for a, b in pairs)] += chance * more
    return found


def endings(ours, theirs, rules, ties, rounds):
    """The chance of each pair of numbers of units left, and under "rounds" their mean. A side is its units, its most
    dice and its rerolls. None stands for all.
    """

    @cache
    def from_here(us, them, left):
        if not (us and them) or left == 0:
            return {(len(us), len(them)): Fraction(1)}
        our_dice, their_dice = dice_of(us, ours[1]), dice_of(them, theirs[1])
        if rules == "risk":
            losses = paired_losses(our_dice, their_dice, ties)
        else:
            both = product(hits_of(their_dice, theirs[2]).items(), hits_of(our_dice, ours[2]).items())
            losses = {(lost, dealt): chance * more for (lost, chance), (dealt, more) in both}
        # With no limit, a round in which nobody is hit is just fought again.
        counted = {pair: chance for pair, chance in losses.items() if chance and (left or pair != (0, 0))}
        if not counted:
            return {(len(us), len(them)): Fraction(1)}
        whole = sum(counted.values())
        after = oracle.mix(
            (chance / whole, from_here(after_hits(us, lost), after_hits(them, dealt), left and left - 1))
            for (lost, dealt), chance in counted.items()
        )
        return after | {"rounds": after.get("rounds", 0) + 1 / Fraction(whole)}

    return dict(from_here(ours[0], theirs[0], rounds))


def battle(ours, theirs, rules="hits", ties="foe", rounds=None):
    found = endings(ours, theirs, rules, ties, rounds)
    mean_rounds = found.pop("rounds", 0)

    def chance(we_stand, they_stand):
        return sum(p for (us, them), p in found.items() if (bool(us), bool(them)) == (we_stand, they_stand))

    return {
        "psuccess": chance(True, False),
        "plose": chance(False, True),
        "pdraw": chance(False, False),
        "mean_rounds": None if chance(True, True) and not rounds else mean_rounds,
        "mean_left": sum(us * p for (us, _), p in found.items()) * Fraction(1),
        "mean_foe_left": sum(them * p for (_, them), p in found.items()) * Fraction(1),
    }
