"""The values of the axes and options that no list gives: those that the user gave, and otherwise the defaults."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from rerolltables.inputs.request import Request, read_values
from rerolltables.tables.declare.axes import Axis
from rerolltables.tables.declare.kind import Default, Option, Stated

# "neutral" and "example" are the two kinds of default. "unneeded" is an axis that plays no part in any row.
Source = Literal["option", "list", "neutral", "example", "unneeded"]


class Setting(NamedTuple):
    """The values of one axis or option, and where they came from."""

    values: Sequence[Any]  # from a list, there is one for each of its rows
    source: Source
    reason: str = ""  # for a default that the user could not guess
    follows: str = ""  # an axis of words that decides this one in each row
    by_word: Mapping[str, Any] = {}  # the value for each word of that axis
    is_all: bool = False  # whether the values are all that the dice can reach

    @property
    def is_default(self) -> bool:
        return self.source in ("neutral", "example")

    def sample(self, axis: Axis) -> str | None:
        """One typical value, as an option takes it, for a message to offer."""
        return axis.spell([axis.usual(axis.ordered(self.values))]) if self.values else None


def settle(request: Request, stated: Stated) -> dict[str, Setting]:
    """A setting for every axis and option. For an axis that a list gives, it is what may fill an empty cell."""
    kind, settings = request.kind, {}
    defaults = kind.defaults(stated) if kind.defaults else {}
    for name, parameter in kind.parameters.items():
        default = defaults.get(name, Default(parameter.default, parameter.is_example))
        if name in request.given:
            setting = Setting(request.given[name], "option")
        elif isinstance(parameter.about, Option) and default.values is None:
            continue
        else:
            values = [] if default.follows or name == request.searched else read_values(kind, name, default.values)
            source: Source = "example" if default.is_example and name != request.searched else "neutral"
            setting = Setting(values, source, default.reason, default.follows)
        settings[name] = setting._replace(is_all=not (setting.values or setting.follows))

    for name, setting in settings.items():
        if setting.follows:
            settings[name] = _following(setting, defaults[name], settings[setting.follows], stated)
    return settings


def _following(setting: Setting, default: Default, leader: Setting, stated: Stated) -> Setting:
    """A default that follows another axis. It is an ordinary one if it is the same in every row."""
    leading = stated.values[setting.follows] if setting.follows in stated.headers else leader.values
    values = [default.values[value] for value in (*leading, *leader.values)]
    if len(set(values)) == 1:
        return setting._replace(values=values[:1], follows="")
    return setting._replace(by_word=default.values)
