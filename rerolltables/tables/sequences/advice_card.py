"""The card that sums up a plan's advice: for each step, a few rules, of which the first that fits applies."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from rerolltables.engine.arrays import Array
from rerolltables.engine.sequences.advice import FIRST_BOUGHT, FREE, NOTHING, Situations
from rerolltables.engine.totals.roll_total import total_of
from rerolltables.errors import listed
from rerolltables.notation.steps import ALL, MOST, Spend, Steps, parse_needed, parse_spend, parse_steps
from rerolltables.tables.common import PSUCCESS
from rerolltables.tables.sequences.sequence_kernel import figure_of, situations_of
from rerolltables.tables.sequences.sequence_words import play_in_a_sentence, play_name, stock_in_words

_MAX_LINES = 30
_MAX_CONDITIONS = 12  # for one play at one step
_MAX_WORDED = 5000  # situations of one step
_TOO_MANY = "it depends on too much for a card; see the rows."

# The numbers that tell situations apart, in the order in which a rule tries to do without them.
_THEIRS, _SHORT_BY, _SCORE, _LEFT, _FIRST_NAME = range(5)
_WORDS = ("their roll is {}", "you are short by {}", "your score is {}", "you have {} left")


def card(steps_text: str, rerolls: int, needed: str, spend_text: str, works: int, tabletop: bool | None) -> str:
    """A title, and then a line for each run of steps that have the same rules."""
    steps, spend, goal = parse_steps(steps_text), parse_spend(spend_text), parse_needed(needed)
    found = situations_of(steps, goal, spend, works, rerolls, tabletop)
    score = goal - found.still_needed if isinstance(goal, int) else 0 * found.left
    names = [found.unused >> place & 1 for place in range(len(steps.names))]
    out_of_reach = 1 + max([0, *(total_of(bonus).highest for bonus in spend.bonuses)])
    short_by = np.nan_to_num(found.short_by, nan=out_of_reach)
    facts = np.column_stack([np.nan_to_num(found.theirs), short_by, score, found.left, *names])
    rules = {step: _rules(steps, spend, step, found, facts) for step in np.unique(found.step).tolist()}
    lines = []
    for words, run in groupby(rules, key=rules.__getitem__):
        first, *others = run
        if len(others) > 1:
            where = f"one of steps {first} to {others[-1]}"
        else:
            where = f"step {' or '.join(map(str, [first, *others]))}"
        lines.append(f"If {where} fails: {words}")
    if len(lines) > _MAX_LINES:
        lines[_MAX_LINES:] = ["The rows have the later steps."]
    unsure = f" (it works on {works}+)" if works > 1 else ""
    aim = {ALL: "when all must succeed", MOST: "for the highest mean score"}.get(needed, f"for a score of {needed}")
    figure = figure_of(steps, goal, spend, works, rerolls, tabletop)
    result = f"a mean score of {figure:.2f}" if needed == MOST else f"a chance of {PSUCCESS.show(figure, 1)}"
    return "\n".join([f"{steps_text}, with {stock_in_words(rerolls, spend_text)}{unsure}, {aim}: {result}.", *lines])


def _rules(steps: Steps, spend: Spend, step: int, found: Situations, facts: Array) -> str:
    """It goes without saying that nobody spends what they do not have."""
    name, plays = steps.each[step - 1].name, found.play
    is_open = found.step == step  # the situations that no earlier rule has settled
    if is_open.sum() > _MAX_WORDED:
        return _TOO_MANY
    has_free = facts[:, _FIRST_NAME + steps.names.index(name)] > 0 if name else np.zeros(len(plays), bool)
    rules = []
    for play in sorted(set(plays[is_open].tolist()) - {NOTHING}, key=lambda play: (play != FREE, -play)):
        chosen = is_open & (plays == play)
        is_open &= ~chosen
        could = has_free if play == FREE else found.left > 0
        conditions = list(_conditions(steps, facts[chosen], facts[is_open & could]))
        if len(conditions) > _MAX_CONDITIONS:
            return _TOO_MANY
        words = play_in_a_sentence(play_name(steps, spend, step, play))
        condition = "; or if ".join(conditions) or (
            "you still have it" if play == FREE and (is_open & ~could).any() else ""
        )
        rules.append(f"{words} if {condition}" if condition else words)
    if (is_open & ((found.left > 0) | has_free)).any() or not rules:
        rules.append(_keeping(spend, step, found, int(found.left[is_open].max())))
    return ". Otherwise ".join(rules) + "."


def _keeping(spend: Spend, step: int, found: Situations, held: int) -> str:
    later = np.unique(found.step[(found.step > step) & (found.play >= FIRST_BOUGHT) & (found.left <= held)])
    if not len(later):
        return "spend nothing"
    kept = "your stock" if spend.bonuses else "your last reroll" if held == 1 else "your rerolls"
    return f"keep {kept} for {f'step {later[0]}' if len(later) == 1 else 'a later step'}"


def _conditions(steps: Steps, chosen: Array, others: Array) -> Iterator[str]:
    """Conditions that between them fit all the chosen situations, and none of the others.

    Each is a range of every number. It starts as one situation, and each range is widened as far as it stays clear.
    """
    while len(chosen) and len(others):
        low, high = chosen[0].copy(), chosen[0].copy()
        for number in range(len(low)):
            is_within = (others >= low) & (others <= high)
            rivals = others[np.delete(is_within, number, axis=1).all(axis=1), number]
            below, above = rivals[rivals < low[number]], rivals[rivals > high[number]]
            low[number] = below.max() + 1 if len(below) else -np.inf
            high[number] = above.min() - 1 if len(above) else np.inf
        chosen = chosen[~((chosen >= low) & (chosen <= high)).all(axis=1)]
        yield listed(list(_ranges_in_words(steps, low, high)))


def _ranges_in_words(steps: Steps, lows: Array, highs: Array) -> Iterator[str]:
    for number in reversed(range(len(lows))):
        low, high = lows[number], highs[number]
        if np.isinf(low) and np.isinf(high):
            continue
        if number >= _FIRST_NAME:
            yield f"{steps.names[number - _FIRST_NAME]} is {'unused' if low > 0 else 'used'}"
        elif np.isinf(low):
            is_least = (number, high) in ((_SHORT_BY, 1), (_SCORE, 0), (_LEFT, 0))
            yield _WORDS[number].format(f"{high:.0f}" if is_least else f"{high:.0f} or less")
        else:
            end = " or more" if np.isinf(high) else "" if low == high else f" to {high:.0f}"
            yield _WORDS[number].format(f"{low:.0f}{end}")
