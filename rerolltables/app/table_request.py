"""From the fields of a table's form to the same stream of rows that the command would make, and back to words."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import zip_longest
from pathlib import Path
from typing import Any

from rerolltables.app import limits
from rerolltables.app.clipboard import is_clipboard, read_clipboard
from rerolltables.app.forms import TABLETOP, form_of
from rerolltables.app.list_preview import describe_lists
from rerolltables.errors import InputError, about, blame, quoted
from rerolltables.inputs.lists.matching import expected_names
from rerolltables.inputs.plan import plan
from rerolltables.inputs.reading.sheet import Sheet
from rerolltables.inputs.request import Request, read_values, validate
from rerolltables.inputs.resolve import resolve
from rerolltables.inputs.resolved import Resolved
from rerolltables.outputs.writing.save import FORMATS
from rerolltables.rows.files.output_options import OutputOptions, make_output_options
from rerolltables.rows.selection import select
from rerolltables.rows.stream import Stream
from rerolltables.rows.workers.machine import size_text
from rerolltables.tables.declare.columns import split_names, texts_of
from rerolltables.tables.declare.kind import Kind, Stated
from rerolltables.tables.declare.presentation import meaning_of
from rerolltables.tables.kinds import find_kind

_MAX_EXPLAINED = 3  # values of one field
_MAX_BLOCKS_UNASKED = 2  # a block takes up to about a second


class TableRequest:
    """An empty field is one that was not given. `lists` are files in the current folder."""

    def __init__(self, fields: Mapping[str, list[str]], lists: Sequence[str]) -> None:
        self.kind: Kind = find_kind("".join(fields.get("table", ())))
        self.form, self.lists, self._fields = form_of(self.kind), lists, fields
        self._values: dict[str, Any] = {}
        for field in self.form.fields:
            text = ",".join(fields.get(field.name, ())).strip()
            if text and (lists or field not in self.form.for_lists):
                self._values[field.name] = True if field.control == "flag" else field.as_option(text)
        starts = {field.name: field.start for field in self.form.first}
        self._at_start = {name for name, text in self._values.items() if text == starts.get(name)}
        self._at_start -= set(" ".join(fields.get("typed", ())).split())
        self.given_way = self._given_way()
        self._values = {name: value for name, value in self._values.items() if name not in self.given_way}

    def _given_way(self) -> set[str]:
        """The fields whose starting values give way to what was typed, as the bonus does to a roll of d20+7."""
        axes, typed = self.kind.axes, {}
        for name in self._values.keys() & self.kind.parameters.keys() - self._at_start:
            with suppress(InputError):  # it is reported later
                typed[name] = read_values(self.kind, name, self._values[name])
        idle = {name for name, other in self.kind.replaced_by.items() if None not in typed.get(other, [None])}
        if self.kind.defaults:
            before, after = (self.kind.defaults(Stated(values, {}, {}, False)) for values in ({}, typed))
            idle |= {name for name in axes if after.get(name) != before.get(name)}
        return idle & self._at_start

    def preview(self) -> dict[str, Any]:
        """How the lists are read. It names the fields whose starting values gave way to them, which are cleared."""
        settings = self.resolved.settings
        used = {name for name in self._untouched if name in settings and self._stands_in(name)}
        given = {name for one in self.resolved.lists for name in (*one.columns.axes, *one.values)}
        cleared = (self._untouched - used) if settings else self._untouched & given
        from_form = [
            f"{field.label} {self._values[field.name]}{' (an example)' if field.name in self._untouched else ''}"
            for field in self.form.fields
            if field.name in self._values.keys() - cleared and field.name in self.kind.list_axes
        ]
        return {
            "lists": describe_lists(self.resolved, self.lists),
            "given": sorted(given),
            "cleared": sorted(cleared),
            "notes": [f"From the form, for every row: {'; '.join(from_form)}."] if from_form else [],
        }

    def axes_of_new_list(self, number: int) -> list[str]:
        """The axes that a list's columns would give if the form said nothing about them."""
        given = {name: values for name, values in self.request.given.items() if name not in self.kind.list_axes}
        lists = resolve(self.request._replace(given=given)).lists
        return sorted(lists[number].columns.axes) if number < len(lists) else []

    @cached_property
    def _untouched(self) -> set[str]:
        """With lists, a field that still has its starting value is only a default, and never fills their gaps."""
        return self._at_start - self.given_way if self.lists else set()

    def _stands_in(self, name: str) -> bool:
        """Whether a field's starting value is what the table uses."""
        setting = self.resolved.settings[name]
        is_asked_for = bool(self.resolved.error and name in self.resolved.error.keywords)
        return (
            setting.is_default
            and not is_asked_for
            and (setting.is_all or setting.values == read_values(self.kind, name, self._values[name]))
        )

    @cached_property
    def request(self) -> Request:
        left_out = {*self._untouched, *(field.name for field in self.form.for_rows)}
        arguments = {name: value for name, value in self._values.items() if name not in left_out}
        if self.form.has_tabletop:
            arguments[TABLETOP] = self._fields.get("dice_rules") != ["cogg"]
        if self.lists:
            arguments["ignore"] = [*self._fields.get("own", ()), *split_names(arguments.get("ignore"))]
            arguments |= {"rows_from": list(self.lists), "use": self._fields.get("use", [])}
            sides = self._fields.get("side", ())
            arguments["list_sides"] = sides if len(sides) == len(self.lists) else None
        request = validate(self.kind, arguments | {"progress": True})._replace(
            starting_values={name: self._values[name] for name in self._untouched}
        )
        sources = zip_longest(self.lists, self._fields.get("sheet", [])[: len(self.lists)])
        pasted = self._fields.get("pasted", ())
        lists = (_source(file, sheet, str(at) in pasted, request) for at, (file, sheet) in enumerate(sources))
        return request._replace(lists=tuple(lists)).searching(self._values.get("nearest"), self._values.get("vary"))

    @cached_property
    def resolved(self) -> Resolved:
        return resolve(self.request)

    @cached_property
    def output(self) -> OutputOptions:
        with about("decimals"):
            return make_output_options(self._values.get("decimals"), "decimal_comma" in self._values)

    def stream(self) -> Stream:
        """Check everything, and compute nothing."""
        whole = plan(self.resolved)
        where = [*texts_of(self._values.get("where")), *self._fields.get("filter", ())]  # the form's, and the screen's
        with about("where" if where else "nearest"):
            stream = select(whole, where, *map(self._values.get, ("sort", "columns", "nearest", "vary")))
        if stream.source.rows > limits.MAX_ROWS:
            raise InputError(
                f"This would be {stream.source.rows:,} rows, and the app makes at most {limits.MAX_ROWS:,}. Use "
                "fewer values, or the command line."
            )
        return stream

    def summary(self, stream: Stream) -> dict[str, Any]:
        """What the form shows before any row is computed."""
        source = stream.source
        return {
            "rows": source.rows,
            "isFiltered": stream.rows is None,
            "isSmall": source.rows <= limits.MAX_ROWS_UNASKED and source.count <= _MAX_BLOCKS_UNASKED,
            "sizes": {name: self._size(stream, name) for name in FORMATS},
            "command": stream.origin.command + self._output_words(),
            "defaults": self._defaults(stream),
            "meanings": self._meanings(),
            "givenWay": sorted(self.given_way),
            "canFilter": "nearest" not in self._values,  # a filter would come before that search, and change it
        }

    def _size(self, stream: Stream, ending: str) -> str | None:
        """The estimated size of a download, or None if the table does not fit that format."""
        output = self.output
        try:
            FORMATS[ending].check(stream, output)
        except InputError:
            return None
        return size_text(FORMATS[ending].size(stream))

    def _output_words(self) -> str:
        decimals = "" if self.output.decimals is None else f" --decimals {self.output.decimals}"
        return decimals + (" --decimal-comma" if self.output.decimal_comma else "")

    def _defaults(self, stream: Stream) -> dict[str, str]:
        """What each empty field stands for. It can depend on the other fields, and on the lists."""
        used, columns = stream.origin.options, stream.schema.names
        listed = {name: "your list" for name in self.kind.axes if self.lists and name in columns}
        return listed | {name: str(value) for name, value in used.items()}

    def _meanings(self) -> list[str]:
        """A sentence on each of the first values of each field that was filled in."""
        request, sentences = self.request, []
        for field in self.form.fields:
            parameter = self.kind.parameters.get(field.name)
            if parameter and parameter.axis and field.name in request.given and field.control != "column":
                values = request.given[field.name]
                said = (meaning_of(self.kind.presentation, field.name, parameter.axis, one) for one in values[:20])
                sentences += list(filter(None, said))[:_MAX_EXPLAINED]
        return list(dict.fromkeys(sentences))


def _source(file: str, sheet: str | None, is_pasted: bool, request: Request) -> str | Sheet:
    text = Path(file).read_text(encoding="utf-8", errors="replace") if is_pasted else ""
    if is_pasted and is_clipboard(text):
        with blame(file):
            return read_clipboard(file, text, expected_names(request))
    return f"{file}#{_checked_sheet(sheet)}" if sheet else file


def _checked_sheet(name: str) -> str:
    """It follows a file's name, so it must not be able to lead to another file. No spreadsheet allows these anyway."""
    if re.search(r"[/\\:\0]", name):
        raise InputError(f"{quoted(name)} is not the name of a sheet")
    return name
