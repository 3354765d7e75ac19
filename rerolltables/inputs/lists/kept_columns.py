"""Which of a user's own columns are copied to the table, and what they are called there."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from rerolltables.inputs.lists.name_columns import key_names, likely_names
from rerolltables.inputs.lists.own_columns import own_cells, own_column
from rerolltables.inputs.lists.users_list import UsersList
from rerolltables.tables.declare.columns import BAND, COST, PROBLEM, Column, free_name, normalize_name
from rerolltables.tables.declare.kind import Kind


def with_own_columns(
    one: UsersList, kind: Kind, options: Collection[str], earlier: Sequence[str], has_problems: bool
) -> UsersList:
    """Keep the columns that are not axes. Rename any that clashes with a column of the table or an `earlier` list."""
    table = one.sheet.table
    columns = kind.columns_in(table.column_names) if one.is_output else ()
    ours = {normalize_name(column.name) for column in (*kind.columns({*options, "points"}), *columns)}
    ours |= {normalize_name(BAND), *([PROBLEM.name] if one.is_output or has_problems else [])}
    axes, results = set(map(normalize_name, kind.axes)), {column.name for column in kind.results}
    lacking = set(map(normalize_name, set(kind.later_columns) - {column.name for column in columns}))
    consumed = {
        header
        for source in one.columns.sources
        for header in source.headers
        if not source.stays and isinstance(source.meaning, Column) and source.meaning.name in kind.axes
    }

    names: dict[str, str] = {}
    labels: dict[str, str] = {}  # a sentence has these, and never a name like your_Attack
    taken = {name.lower() for name in (*earlier, *table.column_names)}
    in_earlier = {name.lower() for name in earlier}
    for header, cells in zip(table.column_names, table.columns, strict=True):
        word = normalize_name(header)
        is_empty_axis = word in axes and cells.null_count == len(table)
        is_old_result = one.is_output and word in ours - lacking and (word not in axes or header in results)
        is_cost = word == COST and header == one.cost_header
        if header in consumed or is_empty_axis or is_old_result or is_cost:
            continue
        name = header
        if word in ours:
            name = free_name(f"your_{header}", taken)
        elif header.lower() in in_earlier:
            name = free_name(f"{one.label}_{header}", taken)
        names[header] = name
        labels[name] = f"{header} ({one.label.lower()})" if header.lower() in in_earlier else header
        taken.add(name.lower())

    own_table = pa.table(
        {name: own_cells(one.sheet, header, one.decimal_mark).take(one.places) for header, name in names.items()}
    )
    own = tuple(replace(own_column(name, own_table[name]), label=labels[name]) for name in names.values())
    if one.group_headers:
        keys = tuple(names[header] for header in names if header in one.group_headers)
    else:
        # A column in players' notation names the rows only if there is no other.
        first = min(likely_names(own_table, own), key=lambda name: name in one.columns.used, default=None)
        naming = [column for column in own if column.name == first or column.name not in one.columns.used]
        keys = key_names(own_table.take(np.unique(one.places, return_index=True)[1]), naming, first) if own else ()
    return replace(one, own_names=names, own_cells=own_table, own_columns=own, name_columns=keys)
