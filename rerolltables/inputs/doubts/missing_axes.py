"""Ask for the axes that a list must give and does not, and offer the columns that could be them."""

from collections.abc import Iterator, Sequence

from rerolltables.errors import InputError, Remedy, quoted
from rerolltables.inputs.doubts.asking import Asking
from rerolltables.inputs.doubts.judging import Fit, whole_numbers
from rerolltables.inputs.lists.combined_columns import is_only_dice, mean_of
from rerolltables.inputs.lists.header_names import axes_of, axis_of, find_candidates, meanings_of
from rerolltables.inputs.lists.header_words import Likeness, has_words

_MAX_GUESSES = 2  # columns that are offered after the likeliest


def about_missing_axes(asking: Asking) -> Iterator[InputError]:
    """A list with no known column is asked only about the axes that it seems to have, since its side is unknown."""
    missing = [name for name in asking.axes if asking.is_missing(name) and name not in asking.asked]
    if not missing:
        return
    one, unused = asking.columns, asking.unclaimed(asking.columns.free)
    unused += [source.header for source in one.sources if source.by == "cells" and source.stays]  # like Rapid Fire 1
    instead = {asking.kind.replaced_by[name] for name in missing if name in asking.kind.replaced_by}
    wanted = {*missing, *(name for name in instead if asking.kind.axes[name].side in one.described)}
    of_numbers = [header for header in unused if whole_numbers(one, header)]
    fits = asking.fits(unused, missing, is_lenient=len(of_numbers) <= _MAX_GUESSES + 1)
    fits = [fit for fit in fits if wanted & {*axes_of(fit.meaning)} and not one.axes & {*axes_of(fit.meaning)}]
    best = _likeliest(asking, missing, fits, of_numbers)
    taken = {fit.header for fit in best.values()}
    for name in missing:
        others = [fit for fit in fits if name in axes_of(fit.meaning) and fit.header not in taken]
        question = _question(asking, name, best.get(name), others)
        # An axis of neither side could be in any list, and is asked for once.
        is_its_turn = asking.kind.axes[name].side or asking.one is asking.lists[-1]
        if question.remedies[0].keyword == "use" or (is_its_turn and not asking.is_unknown):
            yield question


def _likeliest(
    asking: Asking, missing: Sequence[str], fits: Sequence[Fit], of_numbers: Sequence[str]
) -> dict[str, Fit]:
    """The column for each axis that has a likely one. A lone column of numbers is likely for a lone axis of numbers."""
    best: dict[str, Fit] = {}
    for fit in fits:
        rivals = [
            other for other in fits if other.header == fit.header and other.name in missing and _is_numbers(other)
        ]
        is_lone = of_numbers == [fit.header] and rivals == [fit]
        is_taken = any(fit.header == other.header or fit.name == other.name for other in best.values())
        equals = [other for other in fits if (other.name, other.rank) == (fit.name, fit.rank)]
        stands_out = fit.likeness or fit.has_dice or (fit.shown_by and equals == [fit]) or is_lone
        if stands_out and not (fit.fault or fit.is_other or fit.is_part or is_taken):
            can_replace = fit.shown_by or fit.likeness == Likeness.WHOLLY  # as a save DC replaces the attack's bonus
            replaced = [name for name in missing if can_replace and asking.kind.replaced_by.get(name) == fit.name]
            best = dict.fromkeys((*axes_of(fit.meaning), *replaced), fit) | best
    return best


def _is_numbers(fit: Fit) -> bool:
    axis = axis_of(fit.meaning)
    return bool(axis and axis.style != "text")


def _question(asking: Asking, name: str, best: Fit | None, others: Sequence[Fit]) -> InputError:
    axis, lists = asking.kind.axes[name], [one.as_read() for one in asking.lists]
    offers = asking.kind.list_rules.offers(name, lists[asking.lists.index(asking.one)], lists)
    likely = list(offers)
    if best:
        likely.append(asking.use(f"If {best.header} is {best.name}", best.name, best.header))
    for header in asking.unclaimed(asking.columns.free) if axis.looks.means else ():
        is_named = has_words(header, (*axis.looks.means, *axis.looks.words))
        if is_named and any(map(is_only_dice, asking.columns.texts(header))):
            likely.append(asking.combine(f"For the mean of {header}, rounded down", name, mean_of(header)))

    guesses: dict[str, Remedy] = {}
    for fit in (fit for fit in others if not fit.fault and not (offers and fit.is_other)):
        if fit.likeness or fit.shown_by or (_is_numbers(fit) and not fit.is_other):
            guesses.setdefault(fit.header, asking.use(f"If it is {fit.header}", fit.name, fit.header))
    example = asking.settings[name].sample(axis)
    remedies = [*likely, Remedy(f"If it is the same in every row, say {example}", name, example, is_example=True)]
    remedies += list(guesses.values())[:_MAX_GUESSES]
    remedies = [
        one for place, one in enumerate(remedies) if one.value not in (other.value for other in remedies[:place])
    ]
    if len(remedies) == 1 and not asking.asked and len(asking.unclaimed(asking.columns.free)) > 1:
        remedies.append(Remedy("If another column has it", "use"))
    hints = () if likely else _hints(asking, name, others)
    return InputError(". ".join([f"missing column {name}", *hints]), keywords=[name], remedies=remedies)


def _hints(asking: Asking, name: str, others: Sequence[Fit]) -> Iterator[str]:
    """Why no column was taken for the axis, and what would do instead."""
    one, kind = asking.columns, asking.kind
    for fit in [fit for fit in others if fit.fault and not fit.is_other][:1]:
        yield f"The column {fit.header} looks like it, but {fit.fault}"
    names = [name, *(ours for ours, theirs in kind.twins.items() if theirs == name)]
    unused = [header for header in one.sheet.table.column_names if header not in one.used | one.ignored]
    for header, *_ in find_candidates(unused, map(meanings_of(kind).__getitem__, names)):
        if not (texts := one.texts(header)):
            yield f"Every cell of {header} is empty"
        elif not one.holds_values(header, kind.axes[name]):
            yield f"The column {header} has only words, like {quoted(texts[0])}"
    if (other := kind.replaced_by.get(name)) and kind.axes[name].style == kind.axes[other].style and not kind.twins:
        yield f"With the {kind.axes[other].label.lower()}, you need no {name}"
