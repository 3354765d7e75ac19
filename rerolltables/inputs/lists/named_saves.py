"""A spell's row may name the ability of its save. The targets' bonus is for one ability, so it must be that one."""

import re
from collections.abc import Sequence

from rerolltables.errors import InputError, Remedy, quoted
from rerolltables.inputs.lists.users_list import RowError, UsersList
from rerolltables.notation.abilities import ability_column, ability_named
from rerolltables.notation.sheet_cells import text_of_cell
from rerolltables.tables.declare.kind import Kind


def check_named_saves(lists: Sequence[UsersList], kind: Kind) -> list[UsersList]:
    """A row that names another ability than the one that is used is a bad row."""
    for name, axis in kind.axes.items():
        sources = [source for one in lists if axis.abilities == "save" and (source := one.columns.source_of(name))]
        used = {column.ability for source in sources for header in source.headers if (column := ability_column(header))}
        used |= {source.alias for source in sources if source.alias}
        if used:
            lists = [one.with_faults(_other_abilities(one, name, axis.needs, used)) for one in lists]
    return list(lists)


def _other_abilities(one: UsersList, name: str, difficulty: str, used: set[str]) -> list[RowError]:
    source = one.columns.source_of(difficulty)
    if not source:
        return []
    beside = [header for header in one.columns.free if re.search("sav", header.lower())]
    errors: list[RowError] = []
    for header in (source.header, *beside):
        for row, cell in enumerate(one.cells(header).to_pylist()):
            ability = ability_named(text_of_cell(cell)) if cell and one.values[difficulty][row] is not None else None
            if ability and ability not in used:
                cause = f"{quoted(cell)} is another save than {min(used).capitalize()}, and a table has only one"
                remedy = Remedy(f"For a table of the {ability.capitalize()} saves", "use", f"{name}={ability}")
                errors.append((row, InputError(cause, remedies=[remedy]), header))
    return errors
