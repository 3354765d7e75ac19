"""The words of a page, from the table's Presentation. The page's scripts only put figures into these templates."""

from collections.abc import Sequence
from functools import cached_property
from string import Formatter
from typing import Any

from rerolltables.errors import InputError
from rerolltables.outputs.grids.best import best_direction
from rerolltables.outputs.writing.page_opening import Opening
from rerolltables.rows.indexed_table import IndexedTable, describe
from rerolltables.rows.origin import Origin
from rerolltables.tables.declare.axes import Value, is_all
from rerolltables.tables.declare.columns import Column
from rerolltables.tables.declare.kind import Best
from rerolltables.tables.declare.number_axis import Numbers
from rerolltables.tables.declare.presentation import Breakdown, Phrase, Presentation, meaning_of
from rerolltables.tables.kinds import KINDS

_MAX_MEANINGS = 2000  # an axis with more values than this is not explained value by value


class PageWords:
    """The sentences and labels for one table's page. A template that needs a missing column is left out."""

    def __init__(self, indexed: IndexedTable, origin: Origin) -> None:
        self._indexed, self._origin = indexed, origin
        self._presentation = origin.kind.presentation if origin.kind else Presentation()
        self._phrases = {name: one for name, one in self._presentation.phrases.items() if self._has_columns_for(one)}
        is_grouped = bool(origin.options.get("together"))
        self._sentences = (self._presentation.group_sentences if is_grouped else ()) or self._presentation.sentences

    def answer(self, opening: Opening, best: Best) -> dict[str, Any]:
        """All that the page needs for its answer."""
        presentation, kind = self._presentation, self._origin.kind
        keys, shown = opening.keys, opening.layout.values
        measure = kind.layout.values if kind and kind.layout.values in self._indexed.columns else shown
        alternatives = [
            {"axis": one.axis, "name": one.name, "matchedBy": one.matched_by}
            for one in presentation.alternatives
            if one.axis in keys and self._can_fill(one.name)
        ]
        return {
            "measure": measure,
            "ownResults": self._own_results(),
            "sentences": [template for template in self._sentences if self._can_fill(template)],
            "noSuchRow": presentation.no_such_row if self._can_fill(presentation.no_such_row) else "",
            "phrases": {name: self._for_each_row(phrase) for name, phrase in self._phrases.items()},
            "resultLabels": {name: one for name, one in presentation.result_labels.items() if self._can_fill(one)},
            "printedAdvice": presentation.printed_advice,
            "card": presentation.card if presentation.card in self._phrases else "",
            "alternatives": alternatives,
            "breakdowns": [
                one._asdict()
                | {"winning": _winning(opening, [one.axis], best if isinstance(best, str) else bool(one.best))}
                for one in self._breakdowns(opening)
            ],
        }

    def _own_results(self) -> list[str]:
        """In a table whose rows may play for a score or for a chance, those two results."""
        kind = self._origin.kind
        if not kind or not kind.variant_of or not KINDS[kind.name].variants[kind.variant_of].chosen_by:
            return []
        return [name for name in (kind.layout.values, KINDS[kind.name].layout.values) if name in self._indexed.columns]

    @property
    def minor_results(self) -> tuple[str, ...]:
        return self._presentation.minor_results

    def conditions(self, column: Column) -> list[str]:
        """For each of an axis's values, the words that a sentence must add if it does not state the axis itself.

        They are empty for a value that goes without saying, like a modifier of 0, and for a rule that the notes state.
        """
        values, is_rule = self._indexed.levels(column.name)[0], column.is_dice_rule
        if not column.axis or (is_rule and len(values) == 1 and self._origin.dice_rules.for_readers):
            return [""] * len(values)
        usual = self._usual_values.get(column.name, "")
        labelled = zip(values, self.labels(column), strict=True)
        return ["" if one == usual or column.means_none(one) else describe(column, one, text) for one, text in labelled]

    @cached_property
    def _usual_values(self) -> dict[str, Value]:
        """For each axis that has one, the value that changes nothing, or its one default that is no example."""
        usual: dict[str, Value] = {}
        parameters = self._origin.kind.parameters if self._origin.kind else {}
        for name, column in self._indexed.columns.items():
            parameter = parameters.get(name) if column.axis else None
            axis = parameter.axis if parameter else column.axis
            if isinstance(axis, Numbers) and axis.neutral is not None:
                usual[name] = axis.neutral
            elif axis and parameter and not parameter.is_example and not axis.is_dice_rule:
                is_swept = is_all(parameter.default) and not axis.may_be_empty
                defaults = [] if is_swept or parameter.default is None else axis.values(parameter.default)
                usual |= {name: defaults[0]} if len(defaults) == 1 else {}
        return usual

    def labels(self, column: Column) -> list[str]:
        """What to call each of a column's distinct values."""
        values, codes = self._indexed.levels(column.name)
        phrase = self._presentation.labels.get(column.name)
        if not phrase or not self._has_columns_for(phrase):
            return [column.show(value) for value in values]
        firsts = self._indexed.keys([name for name in phrase.columns if name in self._indexed.columns])[0]
        texts = [set[str]() for _ in values]
        for code, row in zip(codes[firsts].tolist(), self._phrase_rows(phrase, firsts), strict=True):
            texts[code] |= {phrase.words(*row) or ""} if row else set()
        # A name must be true of every row that has the value.
        return [
            column.show(value) if len(some) > 1 else "".join(some) for value, some in zip(values, texts, strict=True)
        ]

    def meanings(self, column: Column) -> list[str]:
        """A sentence on each of a column's distinct values, or an empty text."""
        values = self._indexed.levels(column.name)[0]
        if not column.axis or len(values) > _MAX_MEANINGS:
            return [""] * len(values)
        return [meaning_of(self._presentation, column.name, column.axis, value) for value in values]

    def _breakdowns(self, opening: Opening) -> list[Breakdown]:
        """The table's own breakdown, after a ranking of the user's first list. An unranked breakdown stands alone."""
        declared = self._presentation.breakdown
        breakdowns = [declared] if declared and declared.axis in opening.keys else []
        if opening.names and all(one.best for one in breakdowns):
            breakdowns.insert(0, Breakdown(opening.names[0][0], "Highest"))
        columns = self._indexed.columns
        return [one._replace(also=tuple(name for name in one.also if name in columns)) for one in breakdowns]

    def _has_columns_for(self, phrase: Phrase) -> bool:
        later = set(phrase.may_lack).intersection(self._origin.kind.later_columns if self._origin.kind else ())
        return all(name in self._indexed.columns or name in self._options or name in later for name in phrase.columns)

    def _can_fill(self, template: str) -> bool:
        return all(name in self._phrases or self._is_tables_own(name) for name in _names_in(template))

    def _is_tables_own(self, name: str) -> bool:
        return name in self._indexed.columns and not self._indexed.columns[name].users_own

    @property
    def _options(self) -> dict[str, Any]:
        axes = self._origin.kind.axes if self._origin.kind else {}
        parameters = self._origin.kind.parameters if self._origin.kind else {}
        unset = {name: None for name, one in parameters.items() if one.default is None}
        return {name: value for name, value in (unset | dict(self._origin.options)).items() if name not in axes}

    def _for_each_row(self, phrase: Phrase) -> dict[str, Any]:
        """The phrase's distinct texts, the axes that each states, and the index of each row's text."""
        firsts, places = self._indexed.keys([name for name in phrase.columns if name in self._indexed.columns])
        rows = self._phrase_rows(phrase, firsts)
        texts = [None if row is None else phrase.words(*row) for row in rows]
        said = [self._axes_said(phrase, row, text) if row else [] for row, text in zip(rows, texts, strict=True)]
        return {"texts": texts, "said": said, "codes": places.tolist()}

    def _axes_said(self, phrase: Phrase, row: Sequence[Any], text: str | None) -> list[str]:
        """The axes that a phrase really states. It does not state one whose usual value would give the same text."""
        said = []
        for place, name in enumerate(phrase.columns):
            usual = self._usual_values.get(name, row[place])
            try:
                is_said = usual == row[place] or phrase.words(*row[:place], usual, *row[place + 1 :]) != text
            except InputError:  # the other values make no sense with the usual one
                is_said = True
            said += [name] if is_said else []
        return said

    def _phrase_rows(self, phrase: Phrase, rows: Any) -> list[tuple[Any, ...] | None]:
        """The phrase's arguments for each of these rows. They are None where one is missing, as in a bad row."""
        names, options = [name for name in phrase.columns if name in self._indexed.columns], self._options
        axes = {name: self._indexed.columns[name].axis for name in names}
        needed = [
            name for name, axis in axes.items() if not (axis and axis.may_be_empty) and name not in phrase.may_lack
        ]
        arguments = []
        for values in self._indexed.labels(names, rows):
            row = options | dict(zip(names, values, strict=True))
            is_complete = all(row[name] is not None for name in needed)
            arguments.append(tuple(map(row.get, phrase.columns)) if is_complete else None)
        return arguments


def _names_in(template: str) -> list[str]:
    return [name for _, name, _, _ in Formatter().parse(template) if name]


def _winning(opening: Opening, choices: Sequence[str], asked: Best) -> dict[str, str | None]:
    """For each result, whether its highest or its lowest wins among rows that differ only in these keys."""
    held = [name for name in opening.keys if name not in choices]
    results = (one for one in opening.indexed.columns.values() if one.style != "text" and not one.axis)
    by_side = {one.favors: one for one in opening.indexed.columns.values() if one.is_result}
    known = {side: best_direction(opening.indexed, held, one, asked) for side, one in by_side.items()}
    return {one.name: known[one.favors] if one.is_result else None for one in results}
