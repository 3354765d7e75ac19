"""What the table `sequence` says to a player: its sentences."""

from rerolltables.errors import listed
from rerolltables.notation.steps import ALL, MOST, Spend, Steps
from rerolltables.tables.player_words import counted

KEEP = "nothing"


def unused_names(steps: Steps, bits: int) -> str:
    return listed([name for place, name in enumerate(steps.names) if bits >> place & 1] or ["none"])


def play_name(steps: Steps, spend: Spend, step: int, play: int) -> str:
    """`nothing`, `use dodge`, `reroll` or a bonus like `+2`."""
    return [KEEP, f"use {steps.each[step - 1].name}", *spend.choices][play]


def play_in_words(play: str) -> str:
    if play == KEEP:
        return "Spend nothing"
    return f"Take {play}" if play.startswith("+") else play[0].upper() + play[1:]


def play_in_a_sentence(play: str) -> str:
    return play_in_words(play).lower()


def stock_in_words(rerolls: int, spend: str) -> str:
    if not rerolls:
        return "no stock" if spend != "reroll" else "no reroll"
    return counted(rerolls, "reroll") if spend == "reroll" else f"{counted(rerolls, 'use')} of {spend}"


def worth_in_words(worth: float | None) -> str:
    return f" That is like {worth:+.1f} on every roll." if worth and worth >= 0.05 else ""


def gain_in_words(gain: float, needed: str) -> str:
    if not gain:
        return ""
    return f" That adds {gain:.2f} to your mean score." if needed == MOST else f" That adds {gain:.1%} to your chance."


def aim_in_words(needed: str) -> str:
    return {ALL: "every step succeeds", MOST: "you play for the highest score"}.get(
        needed, f"you score {needed} or more"
    )
