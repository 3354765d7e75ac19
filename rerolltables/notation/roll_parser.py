"""Parse the text of a roll, and check it against the limits.

sum     = product, then any number of + or - and a product
product = factors joined by *, at most one of which has dice
factor  = any signs, then a number, dice with their steps, or a list; dice and lists may end in rerolls like (1x)
list    = sums separated by commas, in {...}, (...), max(...) or min(...); the first two may have a keep step
"""

from functools import lru_cache, reduce
from typing import NamedTuple

from rerolltables.errors import InputError, listed, quoted
from rerolltables.notation.dice_steps import read_count, read_keep, read_steps, skip_sorting
from rerolltables.notation.die_faces import NamedDie, read_faces
from rerolltables.notation.roll_size import check_size
from rerolltables.notation.roll_text import LONGEST_TEXT, tidy_roll
from rerolltables.notation.rolls import KEEP_ALL, Dice, Group, Keep, Roll, Term
from rerolltables.notation.scanner import (
    AVRAE,
    FOUNDRY,
    LARGEST_NUMBER,
    ROLL20,
    RPG_DICE_ROLLER,
    RULEBOOKS,
    TOOLS,
    Ambiguous,
    OtherTool,
    Scanner,
)

MAX_GROUP_DEPTH = 4
MAX_BRACKET_DEPTH = 20
MAX_DICE = 1000
MAX_SIDES = 100_000
MAX_IN_A_GROUP = 10
MAX_REROLLS = 50

_NOT_A_COUNT = "a comparison counts dice, so it must come straight after them, with a number that one die can show"

_BONUS = r"[+-]\d{1,9}"
_BRACKETED_REROLLS = r"\(([^()]*)\)"


@lru_cache(maxsize=2**15)
def parse_roll(text: str) -> Roll:
    """Parse a roll. If it means different things in different tools, the error offers our spelling of each meaning."""
    tidy = tidy_roll(text)
    try:
        return _whole_roll(Scanner(tidy))
    except Ambiguous as ambiguity:
        raise InputError(_with_rewrites(tidy, ambiguity)) from None


class SingleDie(NamedTuple):
    """One die of a matchup. Its sides and rerolls stay text, because axes read them and allow ranges and fractions."""

    sides: str
    rerolls: str | None
    bonus: int


def parse_single_die(text: str) -> SingleDie | None:
    """Parse one plain die, like `d420(-2x)+5`, `d20+5(1x)` or `d100..200:50(0.5x)`. Return None for any other text."""
    try:
        scan = Scanner(tidy_roll(text))
    except InputError:
        return None
    die = scan.take(r"1?d([\d.:]+)")
    bonus_before = scan.take(_BONUS)
    rerolls = scan.take(_BRACKETED_REROLLS)
    bonus_after = scan.take(_BONUS)
    if not die or scan.rest:
        return None
    bonus = sum(int(match[0]) for match in (bonus_before, bonus_after) if match)
    return SingleDie(die[1], rerolls[1] if rerolls else None, bonus)


def _with_rewrites(text: str, ambiguity: Ambiguous) -> str:
    """The message for an ambiguous roll, with our spelling of what it means in each tool.

    If no meaning can be offered because the roll has some other fault, the message is about that fault.
    """
    tools_by_spelling: dict[str, list[str]] = {}
    faults: dict[int, InputError] = {}  # by how far the scan got
    for tool in TOOLS:
        scan = Scanner(text, tool)
        try:
            spelling = str(_whole_roll(scan))
            _whole_roll(Scanner(tidy_roll(spelling)))
            tools_by_spelling.setdefault(spelling, []).append(tool)
        except OtherTool:
            continue
        except InputError as fault:
            faults.setdefault(scan.at, fault)
    if tools_by_spelling:
        offers = [f"{spelling} ({', '.join(tools)})" for spelling, tools in tools_by_spelling.items()]
        return f"{ambiguity}. Write {listed(offers, 'or')}"
    return str(faults[max(faults)] if faults else ambiguity)


def _whole_roll(scan: Scanner) -> Roll:
    roll = _sum(scan, 0)
    _check_limits(scan, roll)
    check_size(roll)
    if comparison := scan.peek(r"([<>]=?)(-?\d{1,7})$"):
        raise scan.error(_total_advice(roll, comparison[1], int(comparison[2])))
    if scan.rest:
        raise _unexpected(scan, "this is not part of the notation. Rolls look like 2d6+3, 4d6kh3, d8! or 5d10>=8")
    if len(str(roll)) > LONGEST_TEXT:
        raise InputError(f"the roll {quoted(scan.text)} is too long when spelled out")
    return roll


def _check_limits(scan: Scanner, roll: Roll, depth: int = 0) -> None:
    if depth > MAX_GROUP_DEPTH:
        raise scan.error(f"groups go at most {MAX_GROUP_DEPTH} deep", 0)
    if abs(roll.constant) > LARGEST_NUMBER:
        raise scan.error(f"its constants come to more than {LARGEST_NUMBER:,}", 0)
    for term in roll.terms:
        if isinstance(term.part, Group):
            for member in term.part.rolls:
                _check_limits(scan, member, depth + 1)


def _total_advice(roll: Roll, sign: str, number: int) -> str:
    """The message for a roll like `d20+5>=15`, whose last comparison must be about the total."""
    if sign in ("<=", ">="):
        return f"{_NOT_A_COUNT}. To test the total, write {roll} vs {sign}{number}, or give the number as the target"
    beyond = number + 1 if sign == ">" else number - 1
    return (
        f"{_NOT_A_COUNT}. To test the total, write {roll} vs {sign}={number} if {number} succeeds, "
        f"or {roll} vs {sign}={beyond} if it does not"
    )


def _unexpected(scan: Scanner, otherwise: str) -> InputError:
    """The error for text at the cursor that cannot continue the roll."""
    if scan.peek("/"):
        return scan.error("division is not supported, because tools round it differently. Multiply the target instead")
    if scan.peek(r"%|\^|\*\*"):
        return scan.error("the only arithmetic is +, - and * by a whole number")
    if scan.peek(r"c[sf]|[<>=]|!="):
        return scan.error(f"{_NOT_A_COUNT}. To test a total, give the number as the target")
    if scan.peek(r"\."):
        return scan.error("a roll has only whole numbers, with no separators; a range is written like 1..5")
    if scan.peek(r"d[\d%f(]"):
        return scan.error("the number of dice must be a plain number")
    return scan.error(otherwise)


def _sum(scan: Scanner, depth: int) -> Roll:
    roll = Roll(())
    while True:
        start = scan.at
        product = _product(scan, depth)
        roll = roll.plus(product)
        if rerolls := _rerolls(scan):  # in d20+5(1x), they belong to the dice before the number
            if product.terms or not roll.terms or roll.terms[-1].rerolls:
                raise scan.error("these rerolls have no dice of their own before them", start)
            *earlier, last = roll.terms
            roll = roll._replace(terms=(*earlier, last._replace(rerolls=rerolls)))
        if not scan.peek("[+-]"):
            return roll


def _product(scan: Scanner, depth: int) -> Roll:
    start = scan.at
    roll = _factor(scan, depth)
    while scan.take(r"[*x]" if scan.tool == RULEBOOKS else r"\*(?!\*)"):
        other = _factor(scan, depth)
        if roll.terms and other.terms:
            raise scan.error("dice can be multiplied only by a number, not by other dice", start)
        if other.terms:
            roll, other = other, roll
        if roll.terms and not other.constant:
            raise scan.error("dice cannot be multiplied by 0", start)
        roll = roll.times(other.constant)
        if any(abs(term.times) > LARGEST_NUMBER for term in roll.terms):
            raise scan.error(f"multipliers go up to {LARGEST_NUMBER:,}", start)
    return roll


def _factor(scan: Scanner, depth: int) -> Roll:
    sign = scan.sign()
    start = scan.at
    if opening := scan.take(r"[{(]|max\(|min\("):
        return _with_rerolls(_list(scan, opening[0], depth + 1), _rerolls(scan)).times(sign)
    number = 1 if scan.peek("d") else scan.number("a number, dice like 2d6, or a group like {d8,d6}kh1")
    if not scan.take("d"):
        return Roll((), sign * number)
    if not 1 <= number <= MAX_DICE:
        raise scan.error(f"the number of dice must be from 1 to {MAX_DICE:,}", start)
    die = read_die(scan)
    if isinstance(die, NamedDie):
        raise scan.error("dice with words on their faces have no total. Use the table hand, with a goal", start)
    dice = read_steps(scan, Dice(number, die))
    return Roll((Term(dice, _rerolls(scan), sign),))


def read_die(scan: Scanner) -> int | str | tuple[int, ...] | NamedDie:
    """Read what follows the `d`."""
    start = scan.at
    if scan.take(r"f\.1(?!\d)"):  # rpg-dice-roller's Fudge die with four blank faces
        return (-1, 0, 0, 0, 0, 1)
    if named := scan.take(r"(f)(?:\.2(?!\d))?|(%)"):
        scan.only_in(RULEBOOKS, ROLL20, FOUNDRY, RPG_DICE_ROLLER)  # Avrae's d% is 0, 10, ..., 90
        return "F" if named[1] else "%"
    if scan.peek(r"cc[01]"):
        raise scan.error("calling a coin is not supported. 3dc counts the heads of three coins")
    if scan.take(r"c(?![a-z\d])"):  # Foundry's coin
        return (0, 1)
    if scan.take(r"\{"):
        return read_faces(scan)
    if scan.peek(r"\("):
        raise scan.error("the number of sides must be a plain number")
    sides = scan.number("the number of sides")
    if not 1 <= sides <= MAX_SIDES:
        raise scan.error(f"a die has from 1 to {MAX_SIDES:,} sides", start)
    return sides


def _list(scan: Scanner, opening: str, depth: int) -> Roll:
    """What follows an opening brace, bracket, `max(` or `min(`."""
    start = scan.at - len(opening)
    if depth > MAX_BRACKET_DEPTH:
        raise scan.error(f"brackets go at most {MAX_BRACKET_DEPTH} deep", start)
    rolls = [_sum(scan, depth)]
    while scan.take(",") and not scan.peek(r"\)"):  # Avrae allows a comma at the end
        rolls.append(_sum(scan, depth))
    closing = "}" if opening == "{" else ")"
    if not scan.take(rf"\{closing}"):
        raise _unexpected(scan, f"a comma or a closing {closing} is missing")

    if opening in ("max(", "min("):
        if len(rolls) == 1:
            why = "max and min take two rolls or more. For the highest or lowest die, use kh1 or kl1, like 2d20kh1"
            raise scan.error(why, start)
        others = len(rolls) - 1
        return _group(scan, rolls, Keep(others, 0, "kh1") if opening == "max(" else Keep(0, others, "kl1"), start)

    is_braced = opening == "{"
    if is_braced:
        scan.only_in(ROLL20, FOUNDRY, RPG_DICE_ROLLER)
    elif len(rolls) > 1:
        scan.only_in(AVRAE)
    if len(rolls) == 1:
        roll = _list_of_one(scan, rolls[0], is_braced)
    elif keep := read_keep(scan, len(rolls), could_be_avrae=not is_braced):
        roll = _group(scan, rolls, keep, start)
    else:
        roll = reduce(Roll.plus, rolls)
    skip_sorting(scan)
    if scan.peek(r"[kprf!]|d[hl]|c[sf]") or (is_braced and scan.peek("[<>=]")):
        why = "a group can have only one step, which keeps or drops its highest or lowest rolls, like kh1 or dl1dh1"
        raise scan.error(why)
    return roll


def _group(scan: Scanner, rolls: list[Roll], keep: Keep, start: int) -> Roll:
    if len(rolls) > MAX_IN_A_GROUP:
        raise scan.error(f"a group can keep from at most {MAX_IN_A_GROUP} rolls", start)
    return Roll((Term(Group(tuple(rolls), keep)),))


def _list_of_one(scan: Scanner, roll: Roll, is_braced: bool) -> Roll:
    """One roll in brackets or braces is just that roll, unless a keep or a count follows it."""
    start = scan.at
    has_keep = scan.peek(r"k|[dp][hl]") or (is_braced and scan.peek(r"d\d"))
    has_count = is_braced and scan.peek(r"[<>=]")
    if not (has_keep or has_count):
        return roll
    why = "a step after a group of one roll applies to each die in some tools, and to the total in others"
    advice = "Put the step straight after its dice, like 4d6kh3 or 5d10>=8"
    if has_count:
        advice += ". To test the total, give the number as the target"
    refusal = scan.error(f"{why}. {advice}")
    if not is_braced:
        raise refusal
    scan.refuse_unless_in([ROLL20, RPG_DICE_ROLLER] if has_keep else [ROLL20], why, start)

    # The step applies to each die, which we can spell only for a plain sum of dice.
    pool = [term.part for term in roll.terms if isinstance(term.part, Dice) and term == Term(term.part)]
    if roll.constant or not pool or len(pool) != len(roll.terms):
        raise refusal
    if has_count:
        if len(pool) > 1 or pool[0].success:
            raise refusal
        try:
            return Roll((Term(read_count(scan, pool[0])),))
        except InputError:  # no die can show the number, so it may be meant for the total
            raise refusal from None
    if any(dice != Dice(dice.number, dice.die) for dice in pool):
        raise refusal
    keep = read_keep(scan, sum(dice.number for dice in pool), could_be_avrae=False)
    if not keep:
        raise refusal
    if len(pool) == 1:
        return Roll((Term(pool[0]._replace(keep=keep)),))
    each_die = [Roll((Term(Dice(1, dice.die)),)) for dice in pool for _ in range(dice.number)]
    return _group(scan, each_die, keep, start)


def _rerolls(scan: Scanner) -> int:
    """Read rerolls like `(1x)`. Return 0 if there are none."""
    start = scan.at
    if not scan.peek(r"\("):
        return 0
    match = scan.take(r"\(([+-]?\d+)x?\)")
    if not match and scan.peek(r"\([a-z]+\)"):
        raise scan.error("a label goes in square brackets, like d6[hex]", start)
    if not match or abs(int(match[1])) > MAX_REROLLS:
        limits = f"from (-{MAX_REROLLS}x) to ({MAX_REROLLS}x)"
        raise scan.error(f"brackets straight after a term hold whole rerolls, {limits}. To multiply, use *", start)
    return int(match[1])


def _with_rerolls(roll: Roll, rerolls: int) -> Roll:
    """The best of several copies of a whole roll."""
    if not rerolls or not roll.terms:
        return roll
    first = roll.terms[0]
    if roll.terms == (Term(first.part),):
        return roll._replace(terms=(first._replace(rerolls=rerolls),))
    bracketed = Group((Roll(roll.terms),), KEEP_ALL)
    return roll._replace(terms=(Term(bracketed, rerolls),))
