"""The parts of a parsed roll. `str` of any part gives its canonical spelling, which is what tables hold."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple


class FaceTest(NamedTuple):
    """A test of a face: `=`, `<=` or `>=` a number."""

    comparison: str
    number: int

    def fits(self, face: Any) -> Any:
        """Whether a face matches. It also takes an array of faces."""
        if self.comparison == "=":
            return face == self.number
        return face <= self.number if self.comparison == "<=" else face >= self.number

    def __str__(self) -> str:
        return f"{self.comparison}{self.number}"

    @property
    def short(self) -> str:
        """The spelling used after letters, which leaves out `=`: `ro1` for `ro=1`."""
        return str(self.number) if self.comparison == "=" and self.number >= 0 else str(self)


class Keep(NamedTuple):
    """How many of the lowest and of the highest dice are dropped, and the spelling, like `kh3` or `dl1`."""

    low: int
    high: int
    spelling: str


KEEP_ALL = Keep(0, 0, "")


class Dice(NamedTuple):
    """Some identical dice and their steps, like `4d6ro1kh3`."""

    number: int
    die: int | str | tuple[int, ...]  # its sides, "F", "%", or its faces
    reroll: FaceTest | None = None
    rerolls_again: bool = False  # `rr`, which repeats until the face does not match
    least: int | None = None  # `min`
    most: int | None = None  # `max`
    explode: FaceTest | None = None
    compounds: bool = False  # `!!`: a die and the dice that it adds count as one die
    keep: Keep | None = None
    success: FaceTest | None = None
    failure: FaceTest | None = None
    explodes_once: bool = False  # `xo`: the added dice do not explode

    def faces(self, low_face: int = 1) -> Sequence[int]:
        """The faces in ascending order."""
        if isinstance(self.die, int):
            return range(low_face, self.die + 1)
        if isinstance(self.die, tuple):
            return self.die
        return (-1, 0, 1) if self.die == "F" else range(1, 101)

    def can_land_on(self, face: int) -> bool:
        """False for a face that is always rerolled."""
        return not (self.reroll and self.rerolls_again and self.reroll.fits(face))

    def bounded(self, face: int) -> int:
        """The face after applying `min` and `max`."""
        face = face if self.least is None else max(face, self.least)
        return face if self.most is None else min(face, self.most)

    def score(self, face: Any) -> Any:
        """What a face, or an array of them, adds to the total."""
        if not self.success:
            return face
        return 1 * self.success.fits(face) - 1 * (self.failure.fits(face) if self.failure else 0)

    @property
    def kept(self) -> int:
        return self.number - self.keep.low - self.keep.high if self.keep else self.number

    @property
    def plain(self) -> str:
        """Just the dice, like `4d6`."""
        die = "{" + ",".join(map(str, self.die)) + "}" if isinstance(self.die, tuple) else self.die
        return f"d{die}" if self.number == 1 else f"{self.number}d{die}"

    def __str__(self) -> str:
        text = self.plain
        if self.reroll:
            text += ("rr" if self.rerolls_again else "ro") + self.reroll.short
        if self.least is not None:
            text += f"min{self.least}"
        if self.most is not None:
            text += f"max{self.most}"
        if self.explode:
            text += "xo" if self.explodes_once else "!!" if self.compounds else "!"
            text += "" if self.explode == FaceTest("=", self.faces()[-1]) else self.explode.short
        if self.keep:
            text += self.keep.spelling
        if self.success:
            text += f"cs{self.success}" if self.explode and not self.keep else str(self.success)
        return f"{text}f{self.failure.short}" if self.failure else text


class Group(NamedTuple):
    """Several rolls, some of which are kept. A group of one is a sum in brackets, which can then have rerolls."""

    rolls: tuple["Roll", ...]
    keep: Keep

    def __str__(self) -> str:
        if len(self.rolls) == 1:
            return f"({self.rolls[0]})"
        return "{" + ",".join(map(str, self.rolls)) + "}" + self.keep.spelling


class Term(NamedTuple):
    """Dice or a group, with rerolls like `(1x)` and a multiplier."""

    part: Dice | Group
    rerolls: int = 0
    times: int = 1  # negative for a term that is subtracted

    def __str__(self) -> str:
        text = f"{'-' if self.times < 0 else '+'}{self.part}"
        if self.rerolls:
            text += f"({self.rerolls}x)"
        return text if abs(self.times) == 1 else f"{text}*{abs(self.times)}"


class Roll(NamedTuple):
    """A sum of terms and a constant."""

    terms: tuple[Term, ...]
    constant: int = 0

    def __str__(self) -> str:
        constant = f"{self.constant:+}" if self.constant or not self.terms else ""
        return ("".join(map(str, self.terms)) + constant).removeprefix("+")

    def plus(self, other: "Roll") -> "Roll":
        return Roll(self.terms + other.terms, self.constant + other.constant)

    def times(self, factor: int) -> "Roll":
        return Roll(tuple(term._replace(times=term.times * factor) for term in self.terms), self.constant * factor)

    def with_rerolls_apart(self) -> tuple["Roll", int]:
        """For a lone term like d400(2x): the roll made once, and its rerolls. Any other roll has 0."""
        if len(self.terms) != 1 or self.terms[0].times < 0:
            return self, 0
        (term,) = self.terms
        return self._replace(terms=(term._replace(rerolls=0),)), term.rerolls

    def without_constants(self) -> "Roll":
        """The same roll with every constant removed, including those inside groups."""
        terms = []
        for term in self.terms:
            if isinstance(term.part, Group):
                members = tuple(member.without_constants() for member in term.part.rolls)
                terms.append(term._replace(part=Group(members, term.part.keep)))
            else:
                terms.append(term)
        return Roll(tuple(terms))

    def all_dice(self) -> list[Dice]:
        """Every term of dice in the roll, including those inside groups."""
        found = []
        for term in self.terms:
            if isinstance(term.part, Dice):
                found.append(term.part)
            else:
                for member in term.part.rolls:
                    found += member.all_dice()
        return found

    @property
    def explodes(self) -> bool:
        return any(dice.explode for dice in self.all_dice())

    @property
    def explodes_without_limit(self) -> bool:
        return any(dice.explode and not dice.explodes_once for dice in self.all_dice())


def sort_key(roll: Roll) -> tuple[Any, ...]:
    """Sort plain numbers first, then by the first die's size, the number of dice, the spelling and the constant."""
    first = [(dice.faces()[-1], dice.number) for dice in roll.all_dice()[:1]]
    pieces = re.split(r"(\d+)", "".join(map(str, roll.terms)))
    return first, [int(piece) if piece.isdecimal() else piece for piece in pieces], roll.constant
