"""What differs between the games that `attack` follows. This file loads no NumPy, so that `--help` can list them."""

from collections.abc import Mapping
from typing import NamedTuple


class Edition(NamedTuple):
    cover: tuple[str, int]  # the field of the attack's rules that cover changes, and by how much
    excess: str  # the default of the axis `excess`
    lethal_is_optional: bool  # whether a critical hit may roll to wound despite lethal hits
    halves_bonuses: bool  # whether damage is halved after melta and other bonuses are added, or before
    changes: Mapping[str, tuple[str, int]] = {}  # like `cover`, for abilities that mean something else in each game
    halves_down: bool = False  # whether half damage is rounded down, and not up
    criticals_pass: bool = True  # whether a natural 6 succeeds whatever is needed, even with no critical ability
    abilities: tuple[str, ...] = ()  # its other abilities that not every game has

    def has(self, ability: str) -> bool:
        return ability in self.changes or ability in self.abilities


EDITIONS = {
    "40k-10": Edition(
        cover=("cover_save", 1),
        excess="lost",
        lethal_is_optional=False,
        halves_bonuses=False,
        changes={"stealth": ("hit", -1)},
    ),
    "40k-11": Edition(
        cover=("number_to_hit", 1),
        excess="lost",
        lethal_is_optional=True,
        halves_bonuses=True,
        changes={"stealth": ("cover", 1)},
        abilities=("psychic",),
    ),
    "sigmar-4": Edition(
        cover=("hit", -1),
        excess="carries",
        lethal_is_optional=False,
        halves_bonuses=False,
        halves_down=True,
        criticals_pass=False,
        abilities=("companion",),
    ),
}

NOT_IN_EVERY_EDITION = {ability for one in EDITIONS.values() for ability in (*one.changes, *one.abilities)}
