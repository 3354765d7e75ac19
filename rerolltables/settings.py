"""Check what a user asked of a table, and fill in the defaults."""

from collections.abc import Mapping
from typing import Any

from rerolltables.axes import Axis, Value
from rerolltables.errors import InputError, blame, quoted, unknown
from rerolltables.kind import Kind, Option


def settle(kind: Kind, given: Mapping[str, Any]) -> tuple[dict[str, list[Value]], dict[str, Any]]:
    """The values of every axis, and the value of every option."""
    for name in given:
        if name not in kind.parameters:
            raise unknown(f"{kind.name} setting", name, kind.parameters)
    with blame("tabletop"):
        tabletop = flag(given.get("tabletop") or False)
    axes, options = {}, {}
    for name, parameter in kind.parameters.items():
        value = given.get(name)
        if value is None:
            value = parameter.default(tabletop)
        with blame(name):
            if isinstance(parameter.about, Axis):
                axes[name] = parameter.about.values(value)
            else:
                options[name] = _option(parameter.about, value)
    return axes, options


def flag(value: object) -> bool:
    if value not in (True, False):
        raise InputError(f"must be true or false, not {quoted(value)}")
    return bool(value)


def _option(option: Option, value: object) -> Any:
    return Axis("", "", choices=option.choices).value(value) if option.choices else flag(value)
