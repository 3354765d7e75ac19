"""From a resolved request to a stream of rows. No row is computed here, but counting them may take some work."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from rerolltables.engine.arrays import Array
from rerolltables.errors import InputError
from rerolltables.inputs.lists.groups import by_group
from rerolltables.inputs.lists.name_columns import title_of
from rerolltables.inputs.lists.users_list import MODIFIER, UsersList
from rerolltables.inputs.resolved import Resolved
from rerolltables.rows.factors import Factor, OwnList, combinations, length_of, projected
from rerolltables.rows.origin import ListKeys, Origin
from rerolltables.rows.stream import Stream
from rerolltables.rows.sweep import Sweep
from rerolltables.rows.workers.machine import count_workers
from rerolltables.tables.declare.axes import Value, check_count
from rerolltables.tables.declare.columns import COST, PROBLEM
from rerolltables.tables.declare.dice_rules import DICE_RULES, describe_rules
from rerolltables.tables.declare.kernel_rows import Rows
from rerolltables.tables.declare.kind import Kind

MAX_ROWS = 10**13


def plan(resolved: Resolved) -> Stream:
    """If the request could not be resolved, this raises its error."""
    if resolved.error:
        raise resolved.error
    kind, lists, options = resolved.kind, resolved.lists, resolved.options
    sweep = _sweep(resolved)
    if sweep.rows > MAX_ROWS:
        raise InputError(f"these axes make {sweep.rows:,} rows, and the limit is {MAX_ROWS:,}. Use fewer values")

    has_groups = any(one.groups for one in lists)
    rules = {name: set(resolved.good_values(name)) for name in kind.axes if name in DICE_RULES}
    origin = Origin(
        kind,
        {name: kind.axes[name].spell(values) for name, values in resolved.grid.items()} | options,
        describe_rules(rules, options.get("percentiles"), "tabletop" in options),
        resolved.command,
        resolved.files,
        notes=resolved.notes,
        may_have_gaps=resolved.has_problem_column or has_groups,
        lists=tuple(_keys_of(one, lists) for one in sorted(lists, key=lambda one: _choices_first(kind, one))),
        question=resolved.question,
    )
    ours = [column.for_groups() for column in sweep.columns] if has_groups else sweep.columns
    columns = [*ours, *(column for one in lists for column in one.own_columns)]
    if resolved.has_problem_column:
        columns.append(PROBLEM)
    return Stream(sweep, sweep.schema, tuple(columns), origin, (), count_workers(resolved.jobs), resolved.progress)


def reachable(resolved: Resolved, name: str, is_searched: bool = False) -> list[Value]:
    """What `all` means for an axis: the values that the dice can reach, in the rows that can be computed."""
    everything, encoder = resolved.kind.all_values[name], _Encoder(resolved.kind)
    names = everything.depends_on
    lists = [
        encoder.encode(
            {name: [values[row] for row in one.good_rows] for name, values in one.values.items() if name in names}
        )
        for one in resolved.lists
    ]
    factors = _joined_if_modifiers_add(projected([factor for factor in lists if factor], names))
    factors += [encoder.encode({name: values}) for name, values in resolved.grid.items() if name in names]
    find = everything.values_to_search if is_searched and everything.values_to_search else everything.values
    values: list[Value] = find(Rows(combinations(projected(factors, names)), encoder.parsed())).tolist()
    check_count(len(values))
    return values or [0]


class _Encoder:
    """Turns axes' values into the arrays of a sweep, and keeps the vocabularies that those of text refer to."""

    def __init__(self, kind: Kind) -> None:
        self._axes = kind.list_axes
        self.vocabularies: dict[str, tuple[str, ...]] = {}

    def encode(self, axes: Mapping[str, Sequence[Value]]) -> dict[str, Array]:
        arrays = {}
        for name, values in axes.items():
            if vocabulary := self._axes[name].vocabulary(values):
                self.vocabularies[name] = vocabulary
            arrays[name] = self._axes[name].encode(values, vocabulary)
        return arrays

    def parsed(self) -> dict[str, list[Any]]:
        return {name: list(map(self._axes[name].parsed, texts)) for name, texts in self.vocabularies.items()}


def _keys_of(one: UsersList, lists: Sequence[UsersList]) -> ListKeys:
    axes = [name for name in one.values if not any(name in other.values for other in lists if other is not one)]
    return ListKeys(one.name_columns, tuple(axes), title_of(one.name_columns, one.label))


def _choices_first(kind: Kind, one: UsersList) -> tuple[bool, int]:
    """The list to choose from is the attackers', or else the one that has the table's earliest axis."""
    return one.columns.side == "defender", min(map(list(kind.list_axes).index, one.values), default=0)


def _sweep(resolved: Resolved) -> Sweep:
    """The lists vary slowest, in the order given, and then the other axes in the table's order."""
    encoder, own_lists = _Encoder(resolved.kind), []
    factors: list[Factor] = []
    for number, one in enumerate(resolved.lists):
        problems = _problems(one) if resolved.has_problem_column else None
        own = OwnList(f"own_row_{number}", one.own_cells, problems, one.unread)
        factor, costs = encoder.encode(one.values), one.costs
        if one.groups:
            own, factor, costs = by_group(one, own, factor)
        if costs is not None:
            factor[COST] = costs if (costs % 1).any() else costs.astype(int)
        own_lists.append(own)
        factors.append(factor | {own.key: np.arange(len(one.groups or one))})
    factors = _joined_if_modifiers_add(factors)

    for name, values in resolved.grid.items():
        followers = {other: one.by_word for other, one in resolved.settings.items() if one.follows == name}
        following = {other: [by_word[word] for word in values] for other, by_word in followers.items()}
        factors.append(encoder.encode({name: values, **following}))
    return Sweep(resolved.kind, tuple(factors), encoder.vocabularies, resolved.options, tuple(own_lists))


def _problems(one: UsersList) -> pa.Array:
    texts = ["a row of totals" if is_total else None for is_total in one.is_total]
    for row, faults in one.faults.items():
        texts[row] = "; ".join(map(str, faults))
    return pa.array(texts, pa.string())


def _joined_if_modifiers_add(lists: list[Factor]) -> list[Factor]:
    """If several lists have a modifier, join them into one factor with every combination of their rows, and the sum."""
    if sum(MODIFIER in arrays for arrays in lists) < 2:
        return lists
    modifiers = [
        {str(number): arrays.get(MODIFIER, np.zeros(length_of(arrays), int))} for number, arrays in enumerate(lists)
    ]
    return [combinations(lists) | {MODIFIER: np.sum(list(combinations(modifiers).values()), axis=0)}]
