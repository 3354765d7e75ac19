"""What the tables share in which two like sides fight until one drops."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rerolltables.tables import common
from rerolltables.tables.declare.axes import Axis
from rerolltables.tables.declare.columns import Column
from rerolltables.tables.declare.number_axis import Numbers
from rerolltables.tables.player_words import counted

FOE = "foe_"


def for_both_sides(ours: Mapping[str, Axis], foe_words: Sequence[str]) -> dict[str, Axis]:
    """Our axes, and then the foe's. In a header, any of `foe_words` can stand before one of our names."""
    axes = {name: replace(axis, side="attacker") for name, axis in ours.items()}
    for name, axis in ours.items():
        pairs = ((word, header) for word in foe_words for header in (name, *axis.headers))
        axes[FOE + name] = replace(
            axis,
            label=f"Foe's {axis.label.lower()}",
            description=f"The same as {name}, for the foe.",
            headers=tuple(f"{word} {header}" for word, header in pairs if (word, header) != ("Foe", name)),
            side="defender",
        )
    return axes


def rounds_axis(what: str) -> Numbers:
    return Numbers("Rounds", f"The {what} is stopped after this many.", 1, 1000, empty="all")


def endings(falls: str, fall: str) -> tuple[Column, Column, Column]:
    """psuccess, plose and pdraw. The words say what happens to the loser, like drops and drop."""
    plose = common.chance("plose", "Chance to lose", f"The chance that we {fall}, and the foe survives.")
    return (
        common.chance("psuccess", "Chance to win", f"The chance that the foe {falls}, and we survive."),
        replace(plose, favors="defender"),
        common.unranked(common.chance("pdraw", "Chance of a draw", f"The chance that both {fall} at once.")),
    )


def mean_rounds(description: str) -> Column:
    return Column(
        "mean_rounds", "Mean rounds", f"The mean number of rounds begun. {description}", "decimal", favors="nobody"
    )


def within(rounds: int | None) -> str:
    return "" if rounds is None else f" within {counted(rounds, 'round')}"
