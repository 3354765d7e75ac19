"""From a resolved request to a stream of rows. No row is computed here, but counting them may take some work."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
import pyarrow as pa

from rerolltables.engine.arrays import Array
from rerolltables.errors import InputError
from rerolltables.inputs.defaults import Rule
from rerolltables.inputs.lists.groups import by_group
from rerolltables.inputs.lists.name_columns import list_keys, title_of
from rerolltables.inputs.lists.users_list import MODIFIER, UsersList
from rerolltables.inputs.question import question_of, typed_list
from rerolltables.inputs.resolved import Resolved
from rerolltables.rows.factors import Factor, Follower, OwnList, combinations, length_of, projected
from rerolltables.rows.indexed_table import IndexedTable
from rerolltables.rows.keys import Keys, ListKeys
from rerolltables.rows.origin import Origin
from rerolltables.rows.stream import Stream
from rerolltables.rows.sweep import Sweep
from rerolltables.rows.workers.machine import count_workers
from rerolltables.tables.declare.axes import Value, check_count
from rerolltables.tables.declare.columns import COST, PROBLEM, Column
from rerolltables.tables.declare.dice_rules import describe_rules
from rerolltables.tables.declare.kernel_rows import Rows
from rerolltables.tables.declare.kind import Kind

MAX_ROWS = 10**13


def plan(resolved: Resolved) -> Stream:
    """If the request could not be resolved, this raises its error."""
    if resolved.error:
        raise resolved.error
    request, kind, lists, options = resolved.request, resolved.kind, resolved.lists, resolved.options
    sweep = _sweep(resolved)
    if sweep.rows > MAX_ROWS:
        raise InputError(f"these axes make {sweep.rows:,} rows, and the limit is {MAX_ROWS:,}. Use fewer values")

    has_groups = any(one.groups for one in lists)
    rules = {name: set(resolved.good_values(name)) for name, axis in kind.axes.items() if axis.is_dice_rule}
    origin = Origin(
        kind,
        {name: kind.axes[name].spell(values) for name, values in resolved.grid.items()} | options,
        describe_rules(rules, options.get("percentiles"), "tabletop" in options),
        kind.reroll_in_words(resolved.good_values),
        question_of(resolved),
        typed_lists=tuple(map(typed_list, lists)),
        read_from=resolved.files,
        notes=resolved.notes,
        keys=_keys_of(resolved, sweep),
        may_have_gaps=resolved.has_problem_column or has_groups,
    )
    ours = [column.for_groups() for column in sweep.columns] if has_groups else sweep.columns
    columns = [*ours, *(column for one in lists for column in one.own_columns)]
    if resolved.has_problem_column:
        columns.append(PROBLEM)
    return Stream(sweep, sweep.schema, tuple(columns), origin, (), count_workers(request.jobs), request.progress)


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

    def follower(self, name: str, rule: Rule) -> Follower:
        """Its leaders must have been encoded."""
        leading = [list(map(self._axes[one].parsed, self.vocabularies[one])) for one in rule.leaders]
        values = self.encode({name: [rule.value(*leaders) for leaders in product(*leading)]})[name]
        return Follower(rule.leaders, values.reshape([len(one) for one in leading]))

    def parsed(self) -> dict[str, list[Any]]:
        return {name: list(map(self._axes[name].parsed, texts)) for name, texts in self.vocabularies.items()}


def _keys_of(resolved: Resolved, sweep: Sweep) -> Keys:
    """The swept axes, and the rows of each list. An axis that follows another, or a list's row, tells nothing more."""
    kind, lists = resolved.kind, []
    swept = {*resolved.grid, *(kind.rows_per_combination.axes if kind.rows_per_combination else ())}
    for one in sorted(resolved.lists, key=lambda one: _choices_first(kind, one)):
        others = [other for other in resolved.lists if other is not one]
        axes = [name for name in kind.axes if name in one.values]
        shared = [name for name in axes if any(name in other.values for other in others)]
        keys, in_every_row = _list_keys(one, [name for name in axes if name not in shared], kind)
        lists.append(keys._replace(is_defender=one.columns.side == "defender"))
        swept |= {*in_every_row, *(() if one.name_columns else shared)}
    return Keys(tuple(one for one in lists if one.names), tuple(one.name for one in sweep.columns if one.name in swept))


def _list_keys(one: UsersList, axes: Sequence[str], kind: Kind) -> tuple[ListKeys, list[str]]:
    rows = [group[0] for group in one.groups] if one.groups else np.flatnonzero(~one.is_total)
    values = _Encoder(kind).encode({name: one.values[name] for name in axes})
    cells = {name: one.own_cells[name] for name in one.name_columns}
    cells |= {name: pa.array(codes, from_pandas=True) for name, codes in values.items()}
    columns = [column for column in one.own_columns if column.name in cells]
    columns += [Column(name, name, "", "number") for name in axes]
    indexed = IndexedTable(pa.table(cells).take(rows), columns)
    return list_keys(indexed, one.name_columns, axes, title_of(one.name_columns, one.label))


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
            own, factor, costs = by_group(one, resolved.kind, own, factor)
        if costs is not None:
            factor[COST] = costs if (costs % 1).any() else costs.astype(int)
        own_lists.append(own)
        factors.append(factor | {own.key: np.arange(len(one.groups or one))})
    factors = _joined_if_modifiers_add(factors)
    factors += [encoder.encode({name: values}) for name, values in resolved.grid.items()]
    followers = {name: encoder.follower(name, one.follows) for name, one in resolved.settings.items() if one.follows}
    return Sweep(resolved.kind, tuple(factors), encoder.vocabularies, resolved.options, tuple(own_lists), followers)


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
