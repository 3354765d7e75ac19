"""A sequence in fractions, by trying every play after every roll. It shares no code with the engine or the parsers."""

from functools import cache
from typing import NamedTuple

from tests.oracle import Fraction
from tests.roll_oracle import best_of, combine, uniform


def _die(sides, plus=0):
    return uniform([face + plus for face in range(1, sides + 1)])


ROLLS = {
    "d6": _die(6),
    "d4+1": _die(4, 1),
    "2d3": combine([_die(3), _die(3)], sum),
    "d4(1x)": best_of(_die(4), 1),
    "d6(-1x)": best_of(_die(6), -1),
    "2dF+3": combine([_die(3, -2), _die(3, 1)], sum),
}
BONUSES = {"+1": {1: 1}, "+2": {2: 1}, "+d3": _die(3)}
SPENDS = ["reroll", "reroll", "+2", "+d3", "reroll or +1", "reroll or +2", "+2 or +d3"]


class Step(NamedTuple):
    roll: str
    against: str | int  # one of ROLLS, or a number
    is_under: bool
    worth: int
    name: str

    def __str__(self):
        test = f"{self.roll} vs {'<=' if self.is_under else ''}{self.against}"
        return f"{test} worth {self.worth}" + (f" with {self.name}" if self.name else "")

    def short_by(self, ours, theirs):
        """0 or less is a success."""
        if self.is_under:
            return ours - theirs
        return theirs - ours + (self.against in ROLLS)


def random_step(rng):
    against = rng.choice(list(ROLLS)) if rng.random() < 0.25 else rng.choice([1, 2, 3, 3, 4, 4, 5, 5, 6, 8])
    roll = rng.choice(list(ROLLS))
    is_under = against not in ROLLS and "x" not in roll and rng.random() < 0.3
    name = rng.choice(["", "", "", "dodge", "dodge", "pass"])
    return Step(roll, against, is_under, rng.choice([1, 1, 1, 2, 3]), name)


class Oracle:
    """With `choose`, it follows the plays that this function gives, in place of the best ones."""

    def __init__(self, steps, needed, spend, works, modifier=0, choose=None):
        self.steps, self.needed, self.spend, self.modifier, self.choose = steps, needed, spend, modifier, choose
        self.has_effect = Fraction(7 - works, 6)
        self._value = cache(self._value)

    def result(self, stock):
        return self._value(0, stock, frozenset(step.name for step in self.steps if step.name), 0)

    def _value(self, place, left, unused, score):
        if place == len(self.steps):
            if self.needed == "most":
                return Fraction(score)
            return Fraction(score >= (sum(step.worth for step in self.steps) if self.needed == "all" else self.needed))
        step, total = self.steps[place], 0
        for theirs, their_chance in ROLLS.get(step.against, {step.against: 1}).items():
            for ours, chance in ROLLS[step.roll].items():
                short_by = step.short_by(ours, theirs) - self.modifier
                if short_by <= 0:
                    value = self._value(place + 1, left, unused, score + step.worth)
                else:
                    situation = place, left, unused, score, theirs, short_by
                    plays = self.plays(*situation)
                    value = plays[self.choose(situation, plays)] if self.choose else max(plays.values())
                total += their_chance * chance * value
        return total

    def plays(self, place, left, unused, score, theirs, short_by):
        """The value of each play that is allowed after this failure."""
        step = self.steps[place]

        def after(chance, left, unused):
            won, lost = (self._value(place + 1, left, unused, score + points) for points in (step.worth, 0))
            return chance * won + (1 - chance) * lost

        again = sum(p for ours, p in ROLLS[step.roll].items() if step.short_by(ours, theirs) <= self.modifier)
        plays = {"nothing": after(0, left, unused)}
        if step.name in unused:
            plays[f"use {step.name}"] = after(again, left, unused - {step.name})
        for choice in self.spend.split(" or ") if left else ():
            chance = again if choice == "reroll" else sum(p for add, p in BONUSES[choice].items() if add >= short_by)
            plays[choice] = after(chance * self.has_effect, left - 1, unused)
        return plays
