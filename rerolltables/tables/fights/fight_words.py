"""What the table `fight` says to a player: its sentences."""

import re

from rerolltables.tables.d20.strike_axes import NONE
from rerolltables.tables.fights.fight_axes import AUTO
from rerolltables.tables.player_words import counted

_FIRST = {"either": "a coin toss", "you": "you", "foe": "the foe", "both": "both at once"}


def attack_in_words(attack: str, attacks: int, damage: str) -> str:
    """Like `2 attacks at +7 for 2d6+4`."""
    bonus = re.fullmatch(r"d20([+-].*)", attack)
    how = "a sure hit" if attack == AUTO else bonus[1] if bonus else attack
    return f"{how} for {damage}" if attacks == 1 else f"{attacks} attacks at {how} for {damage}"


def body_in_words(defense: str, hit_points: int | None) -> str:
    """Like `defense 16 and 20 hp`."""
    parts = [f"defense {defense}"] * (defense != NONE) + [f"{hit_points} hp"] * (hit_points is not None)
    return " and ".join(parts)


def fighter_in_words(attack: str, attacks: int, damage: str, defense: str, hit_points: int | None) -> str:
    body = body_in_words(defense, hit_points)
    if attack == NONE:
        return body
    return attack_in_words(attack, attacks, damage) + (f" ({body})" if body else "")


def our_fighter_in_words(
    dc: int | None, attack: str, attacks: int, damage: str, defense: str, hit_points: int | None
) -> str:
    """Only ours can call for a saving throw."""
    return fighter_in_words(attack if dc is None else f"DC {dc}", attacks, damage, defense, hit_points)


def rerolls_in_words(rerolls: float) -> str:
    if rerolls < 0:
        return f"the worst of {1 - rerolls:g} rolls"
    return counted(rerolls, "reroll") if rerolls else "no reroll"


def with_rerolls(rerolls: float) -> str:
    return f", with {rerolls_in_words(rerolls)}," if rerolls else ""


def worth_in_words(worth: float | None) -> str:
    return f" Rerolling is worth {counted(worth, 'hit point')}." if worth else ""


def length_in_words(mean_rounds: float | None, rounds: int | None) -> str:
    """The mean of a fight that is stopped says little."""
    if mean_rounds is None:
        return " Neither can hurt the other, so the fight never ends."
    return f" The fight lasts {mean_rounds:,.2f} rounds on average." if rounds is None else ""


def first_label(first: str) -> str:
    return _FIRST[first]
