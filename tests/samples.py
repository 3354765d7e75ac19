"""Values and random questions for any table, made from its declaration. A new table needs no line here."""

import csv
import re
from contextlib import suppress
from functools import cache
from pathlib import Path

import rerolltables as rt
from rerolltables.tables.declare.axes import Words
from rerolltables.tables.declare.number_axis import Numbers
from rerolltables.tables.kinds import KINDS

_MOST_ROWS = 400
_ODD_HEADERS = ["+Extra", "Col $A", "first, second", 'the "one"', "Stat!1", "Größe", "a+b"]


def _read(axis, text):
    with suppress(rt.InputError):
        return axis.values(text)
    return []


@cache
def declared_values(name):
    """For each axis, a few values. The first is that of the table's own question."""
    kind, found = KINDS[name], {}
    for key, axis in kind.axes.items():
        shown = kind.presentation
        texts = [shown.fields.get(key), kind.parameters[key].default]
        values = [shown.opens_at[key]] if key in shown.opens_at else []
        values += [value for text in texts if text not in (None, "") for value in _read(axis, text)]
        values += [value for one in shown.other_questions for value in _read(axis, one.fields.get(key, ""))]
        if isinstance(axis, Words):
            values += axis.choices
        elif isinstance(axis, Numbers):
            near = next((value for value in values if value is not None), min(3, axis.most))
            values += [value for value in (near + 1, near - 1, near + 2) if axis.least <= value <= axis.most]
        else:
            values += [value for text in re.split(", | or ", axis.example) for value in _read(axis, text)[:1]]
        found[key] = list(dict.fromkeys(values))[:3]
    return found


def is_small(name, **keywords):
    """Whether the table accepts these keywords, and they give few rows."""
    with suppress(rt.InputError):
        return 0 < rt.blocks(name, **keywords).rows <= _MOST_ROWS
    return False


def plain_values(name):
    """One value of each axis that has several by default, or only an example."""
    kind, values = KINDS[name], declared_values(name)
    parameters = ((key, kind.parameters[key]) for key in kind.axes if kind.parameters[key].default is not None)
    wanted = [key for key, one in parameters if one.is_example or len(_read(one.about, one.default)) != 1]
    chosen = {key: values[key][:1] for key in wanted}
    if is_small(name, **chosen):  # some may be accepted only together
        return chosen
    chosen = {}
    for key in sorted(wanted, key=lambda key: key not in kind.presentation.fields):
        with suppress(rt.InputError):
            rt.blocks(name, **chosen, **{key: values[key][:1]})
            chosen[key] = values[key][:1]
    return chosen


def random_values(name, rng, changes=6):
    """The table's own question, in which some axes have other values, or several."""
    chosen, values = plain_values(name), declared_values(name)
    for key in rng.sample(list(values), min(changes, len(values))):
        some = rng.sample(values[key], min(rng.choice([1, 2, 2]), len(values[key])))
        if is_small(name, **chosen | {key: some}):
            chosen[key] = some
    return chosen


def random_question(name, rng):
    """The keywords of a question that the table accepts. Its lists are written to the current folder."""
    for _ in range(100):
        keywords = _any_question(name, rng)
        if is_small(name, **keywords):
            return keywords
    raise AssertionError(f"{name} refuses every question")


def _any_question(name, rng):
    kind, keywords = KINDS[name], random_values(name, rng, 3)
    sides = rng.choice([[], [None], ["attacker"], ["defender"], ["attacker", "defender"], ["defender", "attacker"]])
    files, uses = [], []
    for number, side in enumerate(sides, 1):
        own = [key for key, axis in kind.axes.items() if side is None or (axis.side or "attacker") == side]
        listed = [key for key in own if (key in keywords and rng.random() < 0.8) or rng.random() < 0.15]
        columns = {
            f"Name {number}": rng.choice([["Ash", "Elm", "Oak"], ["Ash", "Ash", "Oak"]]),
            "Notes": ["a", "", "b"],
        }
        for key in listed:
            header, is_odd = _header(kind, key, side, rng, columns)
            values = declared_values(name)[key]
            columns[header] = [kind.axes[key].spell([rng.choice(values)]) for _ in range(3)]
            uses += [f"{key}={number}:{header}"] if is_odd else []
            keywords.pop(key, None)
            if rng.random() < 0.1:
                columns[header][1], keywords[key] = "", values[:1]
        if "together" in kind.parameters and rng.random() < 0.4:
            keywords["together"] = f"Name {number}"
        if "cost" in kind.parameters and side != "defender" and rng.random() < 0.5:
            columns["Points"], keywords["cost"] = [20, 35, 50], "Points"
        files.append(f"list {number}.csv")
        with Path(files[-1]).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
    if files:
        keywords |= {"rows_from": files, "use": uses, "ignore": rng.choice([None, "1:Notes"])}
        keywords["list_sides"] = rng.choice([None, [side or "both" for side in sides]])
    flags = [key for key, one in kind.parameters.items() if one.axis is None]
    return keywords | {key: rng.random() < 0.5 for key in flags if rng.random() < 0.3}


def _header(kind, key, side, rng, taken):
    """A header for an axis, and whether it has to be chosen. The foes' list may leave out foe_."""
    axis = kind.axes[key]
    twin = {theirs: ours for ours, theirs in kind.twins.items()}.get(key) if side == "defender" else None
    known = [key, key.replace("_", " ").title(), *axis.headers[:2], *([twin, twin.title()] * 2 if twin else [])]
    odd = [header for header in _ODD_HEADERS if header not in taken]
    return (rng.choice(odd), True) if odd and rng.random() < 0.2 else (rng.choice(known), False)


def random_selection(table, rng):
    """Keywords for `write` that keep some of these rows."""
    names = [name for name in ["psuccess", *table.columns[::-1]] if name in table and table[name].dtype == float]
    result = next(name for name in names if table[name].notna().any())
    choices = [{}, {}, {"sort": f"-{result}"}, {"where": f"{result}>={table[result].median() - 1e-7:.9f}"}]
    if {"psuccess", "target"} <= set(table.columns):
        choices.append({"nearest": "65%"})
    return rng.choice(choices)
