"""Decide whether the highest or the lowest figure is best. The Grid, `pivot` and the page all use this."""

from collections.abc import Sequence
from typing import Literal

from rerolltables.errors import InputError
from rerolltables.rows.indexed_table import IndexedTable
from rerolltables.rows.origin import Origin
from rerolltables.tables.declare.columns import Column
from rerolltables.tables.declare.kind import Best

Direction = Literal["lowest", "highest"]


def best_direction(indexed: IndexedTable, held: Sequence[str], value: Column, asked: Best) -> Direction | None:
    """Which value wins among rows that agree on the columns `held`. None if none was asked for, or none is best.

    Unless the user says which, the highest wins, or the lowest if those rows differ only in their defense.
    """
    if isinstance(asked, str):
        return asked
    if not asked or value.favors == "nobody":
        return None
    sides = {axis.side for name in indexed.undetermined_axes(held) if (axis := indexed.columns[name].axis)}
    is_defense = sides - {None} == {"defender"} and value.is_result and value.favors != "anybody"
    return "lowest" if is_defense != (value.favors == "defender") else "highest"


def choice_columns(indexed: IndexedTable, origin: Origin) -> list[tuple[str, ...]]:
    """What a player chooses among: the names in their first list, and an axis that the table ranks, like the buff."""
    choices = [one.names for one in origin.keys.lists[:1]]
    breakdown = origin.kind.presentation.breakdown if origin.kind else None
    if breakdown and breakdown.best and breakdown.axis in indexed.columns:
        choices.append((breakdown.axis,))
    return [names for names in choices if indexed.count(names) > 1]


def has_choices_across(indexed: IndexedTable, origin: Origin, across: Sequence[str]) -> bool:
    """Whether a grid's best cells are marked without being asked for."""
    return any(set(names) <= set(across) for names in choice_columns(indexed, origin))


def choose_best(best: bool, lowest: bool, highest: bool) -> Best:
    """Combine the three options that ask for a winner."""
    if lowest and highest:
        raise InputError("the winner is the lowest or the highest, so ask for only one", keywords=["lowest", "highest"])
    if lowest:
        return "lowest"
    return "highest" if highest else bool(best)
