"""`--rows-from`: the user's own lists, in place of a grid. With several, every combination of their rows."""

from collections.abc import Mapping, Sequence

from rerolltables.audience import COLUMN_MENU, is_form, worded
from rerolltables.engine.arrays import Array
from rerolltables.errors import InputError, blame, blame_keyword, listed
from rerolltables.inputs.lists.axis_headers import Headers, expected_names, take_columns
from rerolltables.inputs.lists.bad_rows import Fault, report
from rerolltables.inputs.lists.column_options import find_own_column, read_costs
from rerolltables.inputs.lists.groups import Groups
from rerolltables.inputs.lists.joint_limits import check_joint_limits
from rerolltables.inputs.lists.missing_columns import refuse_missing_axes, refuse_unknown_headers
from rerolltables.inputs.lists.unused_columns import refuse_misspellings, warn_of_second_columns, warn_of_unused
from rerolltables.inputs.lists.users_list import MODIFIER, UsersList
from rerolltables.inputs.reading.read_any import read_sheet
from rerolltables.inputs.reading.sheet import Sheet
from rerolltables.inputs.request import Request
from rerolltables.notation.sheet_cells import is_blank
from rerolltables.remarks import remark, warn
from rerolltables.tables.declare.axes import Value
from rerolltables.tables.declare.columns import COST, TOGETHER


class ListReader:
    """Reads a request's lists in steps. If a step fails, what the earlier ones found is still here for a preview."""

    def __init__(self, request: Request) -> None:
        self.request = request  # after `read`, it has the defaults that depend on the lists
        self.headers: list[Headers] = []
        self.lists: list[UsersList] = []
        self.groups: Groups | None = None
        self.costs: dict[UsersList, Array] = {}  # of each row, for the list that has the column of costs

    @property
    def faults(self) -> list[Fault]:
        return [fault for one in self.lists for row in sorted(one.faults) for fault in one.faults[row]]

    def read(self) -> None:
        """Every bad row of every list is reported at once, unless the request is to keep going."""
        for source in self.request.lists:
            self.headers.append(Headers(read_sheet(source, expected_names(self.request), self.request.encoding)))
        take_columns(self.headers, self.request)
        for headers in self.headers:
            with blame(headers.sheet.name):
                self._check_headers(headers)
                self.lists.append(UsersList(headers, self.request))
        self._complete_values()
        self._check_gaps_in_dependent_axes()
        refuse_missing_axes(self.headers, self.request, self.listed_values())
        check_joint_limits(self.request.kind, self.lists, self.request.axes)
        self._read_costs()
        self._find_groups()
        given = self.request.given | self.listed_values().keys()
        for number, one in enumerate(self.lists):
            one.keep_own_columns([column.name for earlier in self.lists[:number] for column in earlier.columns], given)
        self._refuse_bad_rows()
        self._explain()

    def name_column(self, one: UsersList) -> str | None:
        """The column that names the rows of a list, or its groups."""
        return one.own_name(self.groups.header) if self.groups and self.groups.source is one else one.name_column

    def _defaulted(self) -> list[str]:
        """The axes that take their defaults, except those that have no effect because an axis they need is absent."""
        settled = {*self.request.given, *self.request.use}
        for headers in self.headers:
            settled |= headers.axes
        settled |= self.listed_values().keys()
        axes = self.request.kind.list_axes
        return [
            name for name, axis in axes.items() if name not in settled and (not axis.needs or axis.needs in settled)
        ]

    def _unchosen(self) -> list[str]:
        """The axes whose values the user did not choose: defaults, and the examples that a form starts with."""
        return [*self._defaulted(), *sorted(self.request.examples - self.request.use.keys())]

    def _check_headers(self, headers: Headers) -> None:
        refuse_misspellings(headers, self.request, self._unchosen())
        refuse_unknown_headers(headers, self.request)
        if not len(headers.sheet.table):
            raise InputError("there are no rows under the header")

    def _complete_values(self) -> None:
        """Add what the cells imply, add up each list's modifiers, and settle the defaults that depend on the lists."""
        for one in self.lists:
            one.fill_implied(self.listed_values().keys() | self.request.given)
        self._check_not_in_two_lists()

        with_parts = [one for one in self.lists if one.modifier_parts]
        if with_parts and not any(MODIFIER in one.values for one in self.lists):
            if len(self.request.axes[MODIFIER]) > 1:
                raise InputError(
                    f"{with_parts[0].sheet.name}: its rolls have modifiers of their own, so --modifier takes one value",
                    keywords=[MODIFIER],
                )
            with_parts[0].values[MODIFIER] = self.request.axes[MODIFIER] * len(with_parts[0])
        for one in with_parts:
            parts = [one.values.get(MODIFIER, [0] * len(one)), *one.modifier_parts]
            one.values[MODIFIER] = [sum(row) for row in zip(*parts, strict=True)]

        self.request = self.request.with_value_defaults(self.listed_values())

    def listed_values(self) -> dict[str, list[Value]]:
        """The values of each axis that a list gives, with one for each of its rows."""
        return {name: values for one in self.lists for name, values in one.values.items()}

    def _check_gaps_in_dependent_axes(self) -> None:
        """Refuse an empty cell for an axis like `excess`, if the axis that decides its default, `edition`, is given."""
        given = self.request.given | self.listed_values().keys()
        for name, (other, _) in self.request.kind.dependent_defaults.items():
            if other not in given or name in self.request.given:
                continue
            message = f"the cell is empty; fill it in, or leave out the column so that {other} decides"
            for one in self.lists:
                for header in (header for header, meaning in one.headers.taken.items() if meaning.name == name):
                    for row, cell in enumerate(one.cells(header).to_pylist()):
                        if is_blank(cell) and not one.is_total[row]:
                            one.add_fault(row, message, header)

    def _read_costs(self) -> None:
        if wanted := self.request.options.get(COST):
            with blame_keyword(COST):
                source, header = find_own_column(self.lists, wanted)
            source.cost_header = header
            self.costs[source] = read_costs(source, header, TOGETHER in self.request.options)

    def _find_groups(self) -> None:
        request, grouping = self.request, self.request.kind.grouping
        if not grouping or TOGETHER not in request.options:
            return
        with blame_keyword(TOGETHER):
            source, header = find_own_column(self.lists, request.options[TOGETHER])
            if source.headers.side == "defender":
                raise InputError(f"{source.sheet.name} describes the targets; name a column of the list of attacks")
        self.groups = Groups(source, header)
        elsewhere = dict(request.axes)
        for one in self.lists:
            good = one.good_rows()
            elsewhere |= {name: [values[row] for row in good] for name, values in one.values.items()}
        self.groups.check(grouping, request, elsewhere)

    def _check_not_in_two_lists(self) -> None:
        for name in self.request.kind.list_axes:
            files = [one.sheet.name for one in self.lists if name in one.values]
            if len(files) > 1:
                means = worded(f"--use {name}=FILE:COLUMN", for_form=COLUMN_MENU)
                raise InputError(
                    f"{listed(files)} both give {name}, and a row can have only one. Keep it in one of them, or name "
                    f"its column with {means}",
                    keywords=[name],
                )

    def _refuse_bad_rows(self) -> None:
        faults = self.faults
        without_good_rows = [one.sheet.name for one in self.lists if not one.good_rows()]
        if without_good_rows:
            ending = f"No row of {listed(without_good_rows)} can be computed"
        elif faults and not self.request.keep_going:
            ending = f"To compute the other rows, {worded('add', for_form='use')} --keep-going"
        else:
            return
        message = "\n".join(report(faults))
        raise InputError(f"{message}. {ending}" if message else ending, cells=[fault.cell for fault in faults])

    def _explain(self) -> None:
        request = self.request
        if not all(isinstance(source, Sheet) for source in request.lists):  # a recipe's own rows need no explaining
            for one in self.lists:
                one.explain()
            in_lists = set(self.listed_values())
            defaults = [name for name in self._defaulted() if name in request.axes.keys() - request.set_to_all]
            if (shown := _spell_defaults(request, defaults, in_lists)) and not is_form():  # a form shows its defaults
                remark(f"With no column, by default: {', '.join(shown)}. To name a column, add --use AXIS=COLUMN.")
            for headers in self.headers:
                warn_of_unused(headers, request, self._unchosen())
                warn_of_second_columns(headers, request)
            for text in cautions_of(request, self.listed_values()):
                remark(text)
        for one in self.lists:
            one.warn_of_totals(is_grouped=self.groups is not None and self.groups.source is one)
            _warn_if_not_tabletop(one, request)
        grouped_file = self.groups.source.sheet.name if self.groups else None
        for line in report(fault for fault in self.faults if fault.cell.file != grouped_file):
            warn(f"{line}. Such rows are kept without results.")
        for line in report(fault for fault in self.faults if fault.cell.file == grouped_file):
            warn(f"{line}. The whole group is kept without results.")


def cautions_of(request: Request, listed: Mapping[str, list[Value]]) -> list[str]:
    """The table's own cautions, if it has any. `listed` has the values from the user's lists."""
    return list(request.kind.cautions({**request.axes, **listed})) if request.kind.cautions else []


def _spell_defaults(request: Request, names: Sequence[str], in_lists: set[str]) -> list[str]:
    """Each of these axes with its default, except an optional one whose default is none."""
    kind, shown = request.kind, []
    for name in names:
        dependent = kind.dependent_defaults.get(name)
        if dependent and dependent.depends_on in in_lists | request.given:
            shown.append(f"{name} as its {dependent.depends_on} says")
            continue
        default = kind.axes[name].spell(request.axes[name])
        if default != "none" or not kind.axes[name].only_if_given:
            shown.append(f"{name} {default}")
    return shown


def recorded_options(lists: Sequence[UsersList], request: Request) -> dict[str, str]:
    """An earlier output is computed again under its own percentile rule, which no column shows."""
    if "percentiles" not in request.options or "percentiles" in request.given or request.options.get("tabletop"):
        return {}
    for one in lists:
        if rule := one.sheet.record.get("options", {}).get("percentiles"):
            return {"percentiles": rule}
        if one.is_output and 1 in one.values.get("low_face", ()):
            advice = worded(
                "If it was made with --tabletop, add that.",
                for_form="If it was made for physical dice, choose those under Dice.",
            )
            warn(f"{one.sheet.name} does not record its percentile rule. {advice}")
    return {}


def _warn_if_not_tabletop(one: UsersList, request: Request) -> None:
    for name, parameter in request.kind.parameters.items():
        preset = parameter.preset if request.options.get("tabletop") else None
        if preset and (others := set(one.values.get(name, ())) - {preset.tabletop}):
            setting = worded("--tabletop", for_form="“physical” under Dice")
            advice = worded(f"add --use {name}=", for_form=f"choose “your own” in {COLUMN_MENU}")
            warn(
                f"{setting} means {name} {preset.tabletop}, but {one.sheet.name} has {name} {listed(others)}, and "
                f"the file wins. For physical dice, {advice}"
            )
