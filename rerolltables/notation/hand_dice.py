"""Parse and spell the inputs of the table `hand`: its dice, the locked faces, the limit, and the faces showing."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

from rerolltables.errors import InputError, Remedy, listed, quoted, some_of, suggestion
from rerolltables.notation.die_faces import MAX_LISTED_FACES, Face, NamedDie, read_face
from rerolltables.notation.roll_parser import read_die
from rerolltables.notation.roll_ranges import unfold_roll
from rerolltables.notation.roll_text import LONGEST_TEXT, tidy_roll
from rerolltables.notation.rolls import Dice
from rerolltables.notation.scanner import LARGEST_NUMBER, Scanner
from rerolltables.remarks import remark

MAX_DICE = 100
MAX_KINDS = 12

_FATE_SIGNS = {"+": "1", "-": "-1"}


class SameDice(NamedTuple):
    """Some dice of one kind."""

    number: int
    die: int | str | tuple[int, ...] | NamedDie

    @property
    def sides(self) -> Mapping[Face, int]:
        """Each distinct face, with how many sides show it."""
        return _sides_of(self.die)

    def __str__(self) -> str:
        if isinstance(self.die, NamedDie):
            return f"{self.number if self.number > 1 else ''}d{self.die}"
        return Dice(self.number, self.die).plain


class Hand(NamedTuple):
    """Plain dice and a constant."""

    kinds: tuple[SameDice, ...] = ()
    constant: int = 0

    @property
    def faces(self) -> list[Face]:
        """Every distinct face of its dice."""
        return list(dict.fromkeys(face for kind in self.kinds for face in kind.sides))

    @property
    def dice_count(self) -> int:
        return sum(kind.number for kind in self.kinds)

    def __str__(self) -> str:
        constant = f"{self.constant:+}" if self.constant else ""
        return ("+".join(map(str, self.kinds)) + constant).removeprefix("+") or "none"


class Locked(NamedTuple):
    faces: tuple[Face, ...] = ()

    def __str__(self) -> str:
        return spell_faces(self.faces)


class Showing(NamedTuple):
    """The faces that are on the table. With none, the dice are not yet rolled."""

    yours: tuple[Face, ...] = ()
    theirs: tuple[Face, ...] = ()
    is_all: bool = False  # it stands for every throw

    def __str__(self) -> str:
        if self.is_all:
            return "all"
        return " vs ".join(spell_faces(faces) for faces in (self.yours, self.theirs) if faces)


def spell_faces(faces: Sequence[object]) -> str:
    return " ".join(map(str, faces)) or "none"


@lru_cache(maxsize=256)
def _sides_of(die: int | str | tuple[int, ...] | NamedDie) -> Mapping[Face, int]:
    return dict(die.sides) if isinstance(die, NamedDie) else Counter(map(Face, Dice(1, die).faces()))


def parse_hand(text: str) -> Hand:
    """Parse your own dice, like `3d12+2d10`, `4dF+2` or `6d{hit:2,miss}`."""
    hand = parse_their_hand(text)
    if not hand.kinds:
        raise InputError(f"the roll {quoted(text)} has no dice. Write them like 5d6 or 6d{{hit,miss,blank}}")
    return hand


@lru_cache(maxsize=2**15)
def parse_their_hand(text: str) -> Hand:
    """Like `parse_hand`, but it may also be just a number, or `none`."""
    if text.strip().lower() == "none":
        return Hand()
    _refuse_two_sides(text)
    scan = Scanner(tidy_roll(text))
    hand = _add_term(scan, Hand())
    while scan.peek("[+-]"):
        hand = _add_term(scan, hand)
    if scan.rest:
        raise scan.error(_why_not_plain(scan))
    if hand.dice_count > MAX_DICE or len(hand.kinds) > MAX_KINDS:
        raise scan.error(f"hand takes at most {MAX_DICE} dice, of {MAX_KINDS} kinds. For a total, use check", 0)
    if abs(hand.constant) > LARGEST_NUMBER:
        raise scan.error(f"its constants come to more than {LARGEST_NUMBER:,}", 0)
    if len(str(hand)) > LONGEST_TEXT:
        raise InputError(f"the roll {quoted(scan.text)} is too long when spelled out")
    return hand


def _refuse_two_sides(text: str) -> None:
    if sides := re.fullmatch(r"(.+?)\s+(?:vs\.?|v|versus|against)\s+([^{}]+(?:\{.*)?)", text.strip(), re.IGNORECASE):
        raise InputError(
            f"{quoted(text)} has both sides. Give only {sides[1]} as your dice",
            remedies=[Remedy("For the other side", "against", sides[2])],
        )


def unfold_hand(text: str) -> Iterator[str]:
    _refuse_two_sides(text)
    return iter([text]) if text.lower() == "none" else unfold_roll(text, parse_their_hand)


def _add_term(scan: Scanner, hand: Hand) -> Hand:
    """Read a number or some dice, and add them to the hand. Dice join those just before them, if they are alike."""
    start = scan.at
    sign = scan.sign()
    if scan.peek(r"[{(]|max|min"):
        raise scan.error(_why_not_plain(scan))
    number = 1 if scan.peek("d") else scan.number("a number, or dice like 5d6,")
    if not scan.take("d"):
        return hand._replace(constant=hand.constant + sign * number)
    if sign < 0:
        why = "dice cannot be subtracted here. Give them as the other side's, and use their total in the goal"
        raise scan.error(why, start)
    if not number:
        raise scan.error("the number of dice must be 1 or more", start)
    die = read_die(scan)
    if isinstance(die, int) and die > MAX_LISTED_FACES:
        raise scan.error(f"in hand, a die has at most {MAX_LISTED_FACES:,} sides", start)
    kinds = list(hand.kinds)
    if kinds and kinds[-1].die == die:
        number += kinds.pop().number
    return hand._replace(kinds=(*kinds, SameDice(number, die)))


def _why_not_plain(scan: Scanner) -> str:
    if scan.peek(r"k|d[hl]|p[hl]|\{|max\(|min\("):
        return "hand keeps every die. Use highest or lowest in the goal, or use check for a total of kept dice"
    if scan.peek(r"[<>=]|c[sf]"):
        return "hand counts in the goal, like 5s+6s>=2. For a count of successes with no choices, use check"
    if scan.peek(r"!|x|e"):
        return "dice cannot explode in hand. For exploding dice, use check"
    if scan.peek(r"r|\([+-]?\d+x?\)"):
        return "hand chooses what to reroll, so give the number as rerolls. For a fixed rule, use check"
    return "hand takes plain dice and a constant, joined by +, like 3d12+2d10 or 4dF+2. For other rolls, use check"


def parse_limit(text: str) -> int | str:
    """How many dice may be rerolled each time: `any`, `whole` or a number."""
    word = text.strip().lower()
    if word in ("any", "whole"):
        return word
    if re.fullmatch(r"[0-9]{1,3}", word) and int(word) <= MAX_DICE:
        return int(word)
    raise InputError(
        f"{quoted(text)} is not a limit.{suggestion(word, ['any', 'whole'])} "
        f"Write any, a number of dice up to {MAX_DICE}, or whole for all of the dice or none"
    )


def parse_locked(text: str) -> Locked:
    if text.strip().lower() == "none":
        return Locked()
    faces = set(_faces_in(text.lower()))
    if not faces:
        raise InputError("the value is empty. Write none, or faces like 1 or skull 1")
    return Locked(tuple(sorted(faces, key=lambda face: (face.symbols, face.number is None, face.number))))


@lru_cache(maxsize=1024)
def parse_showing(text: str) -> Showing:
    """Parse `2 3 4 5 5`, `6 3 1 vs 5 3`, `all`, or nothing."""
    text = text.strip().lower()
    if text in ("", "none", "all"):
        return Showing(is_all=text == "all")
    sides = [_faces_in(side) for side in re.split(r"(?<!\S)vs\.?(?!\S)", text)]
    if len(sides) > 2 or not all(sides):
        raise InputError(f"{quoted(text)} must be your faces, then vs, then theirs, like 6 3 1 vs 5 3")
    return Showing(sides[0], sides[1] if len(sides) == 2 else ())


def _faces_in(text: str) -> tuple[Face, ...]:
    """Read faces with spaces between them. A Fate die's faces may be written + and -."""
    if len(text) > 10 * LONGEST_TEXT:
        raise InputError(f"{quoted(text)} is too long; the limit is {10 * LONGEST_TEXT:,} characters")
    faces = []
    for word in text.split():
        scan = Scanner(_FATE_SIGNS.get(word, word), subject="face")
        faces.append(read_face(scan))
        if scan.rest:
            raise scan.error("write each face, with spaces between them, like 2 3 5 5 or hit hit+surge")
    return tuple(faces)


def split_by_kind(hand: Hand, faces: tuple[Face, ...]) -> list[tuple[Face, ...]]:
    """The faces that each kind of die shows. Refuses faces that these dice cannot show."""
    if len(faces) != hand.dice_count:
        dice = "1 die" if hand.dice_count == 1 else f"{hand.dice_count} dice"
        raise InputError(
            f"{quoted(hand)} is {dice}, and showing has {len(faces)}: {quoted(spell_faces(faces))}. "
            "Give a face for each die, with spaces between them and no commas"
        )
    parts, start = [], 0
    for kind in hand.kinds:
        parts.append(faces[start : start + kind.number])
        start += kind.number
        for face in parts[-1]:
            if face not in kind.sides:
                order = " Give the faces in the order of the roll." if face in hand.faces else ""
                raise InputError(f"showing: {_no_such_face(face, Hand((kind,)))}{order}")
    return parts


def check_locked(roll: Hand, locked: Locked) -> None:
    """Refuse a locked face that no die has. Remark if `skull` is locked, say, but a face like `skull+hit` is not."""
    for face in locked.faces:
        if face not in roll.faces:
            raise InputError(f"locked: {_no_such_face(face, roll)}")
    parts = set(map(str, locked.faces))
    if free := [face for face in roll.faces if face not in locked.faces and parts & set(str(face).split("+"))]:
        remark(f"locked names whole faces, so {some_of(free)} can still be rerolled. To lock a face, add it.")


def spell_choice(roll: Hand, faces: Sequence[str], is_rerolled: Sequence[bool]) -> tuple[str, str]:
    """The faces to keep and those to reroll, given each die's face in the order of the roll.

    If a face is both kept and rerolled, on dice of different kinds, each is followed by its kind, like `5(d12)`.
    """
    if len(roll.kinds) > 1:
        kinds = [kind_name(roll, at) for at, kind in enumerate(roll.kinds) for _ in range(kind.number)]
        choices, kinds_of_face = set(zip(faces, is_rerolled, strict=True)), set(zip(faces, kinds, strict=True))
        is_split = Counter(face for face, _ in choices)
        is_shared = Counter(face for face, _ in kinds_of_face)
        faces = [
            f"{face}({kind})" if is_split[face] > 1 and is_shared[face] > 1 else face
            for face, kind in zip(faces, kinds, strict=True)
        ]
    kept = [face for face, goes in zip(faces, is_rerolled, strict=True) if not goes]
    return spell_faces(kept), spell_faces(list(compress(faces, is_rerolled)))


def kind_name(roll: Hand, place: int) -> str:
    """Like `d12`. A die that lists its faces is called by its place in the roll, like `kind2`."""
    die = roll.kinds[place].die
    return f"d{die}" if isinstance(die, int | str) else f"kind{place + 1}"


def _no_such_face(face: Face, hand: Hand) -> str:
    names = list(map(str, hand.faces))
    close = suggestion(face, names) if face.symbols else ""
    return f"{quoted(hand)} has no face {quoted(face)}.{close} Its faces are {some_of(names, 12)}."


def hand_in_words(hand: Hand) -> str:
    parts = [_dice_in_words(kind) for kind in hand.kinds]
    if not parts:
        return f"the number {hand.constant}" if hand.constant else "no dice"
    constant = f", {'minus' if hand.constant < 0 else 'plus'} {abs(hand.constant)}" if hand.constant else ""
    return ("; and " if any("," in part for part in parts) else " and ").join(parts) + constant


def _dice_in_words(kind: SameDice) -> str:
    number, noun = ("one", "die") if kind.number == 1 else (str(kind.number), "dice")
    if isinstance(kind.die, int):
        return f"{number} {noun} of {kind.die} sides"
    if isinstance(kind.die, str):
        return f"{number} {'Fate' if kind.die == 'F' else 'percentile'} {noun}"
    faces = (str(face) if count == 1 else f"{face} ({count} sides)" for face, count in kind.sides.items())
    return f"{number} {noun} with the faces {listed(faces)}"
