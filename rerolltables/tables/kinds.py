"""Every table in the catalog, by name. To keep start-up quick, a table is imported only when it is used."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from importlib import import_module
from typing import TypeVar

from rerolltables.errors import unknown
from rerolltables.tables.declare.catalog import GAMES, SUMMARIES
from rerolltables.tables.declare.kind import Kind

Item = TypeVar("Item")


class _Kinds(Mapping[str, Kind]):
    def __getitem__(self, name: str) -> Kind:
        if name not in SUMMARIES:
            raise KeyError(name)
        kind: Kind = import_module(f"{__package__}.{SUMMARIES[name].folder}.{name.replace('-', '_')}").KIND
        return kind

    def __iter__(self) -> Iterator[str]:
        return iter(SUMMARIES)

    def __len__(self) -> int:
        return len(SUMMARIES)


KINDS = _Kinds()


def every_kind() -> list[Kind]:
    """Every table, and each variant that a flag asks for."""
    every = (one for kind in KINDS.values() for one in (kind, *kind.variant_kinds.values()))
    return [one for one in every if not one.variant_of or one.variant_of in one.parameters]


def by_game(items: Iterable[Item], kind_of: Callable[[Item], Kind | None]) -> dict[str, list[Item]]:
    """Group items by the game of their table, in the order of GAMES. Games with no items are left out."""
    named = [(kind.name, item) for item in items if (kind := kind_of(item))]
    games = {game: [item for name in names for own, item in named if own == name] for game, names in GAMES.items()}
    return {game: some for game, some in games.items() if some}


def find_kind(name: object) -> Kind:
    """The table with this name, written with `-` or `_`."""
    if kind := KINDS.get(str(name).lower().replace("_", "-")):
        return kind
    raise unknown("table", name, KINDS)
