"""What differs between the games that `attack` follows. This file loads no NumPy, so that `--help` can list them."""

from typing import NamedTuple


class Edition(NamedTuple):
    cover: tuple[str, int]  # the field of the attack's rules that cover changes, and by how much
    excess: str  # the default of the axis `excess`
    lethal_is_optional: bool  # whether a critical hit may roll to wound despite lethal hits
    halves_bonuses: bool  # whether damage is halved after melta and other bonuses are added, or before
    stealth: tuple[str, int] | None = None  # like `cover`, for stealth
    halves_down: bool = False  # whether half damage is rounded down, and not up
    criticals_pass: bool = True  # whether a natural 6 hits or wounds whatever the modifiers
    abilities: tuple[str, ...] = ()  # those of ONE_EDITION_ONLY that it has


ONE_EDITION_ONLY = ("psychic", "companion")

EDITIONS = {
    "40k-10": Edition(
        cover=("cover_save", 1), excess="lost", lethal_is_optional=False, halves_bonuses=False, stealth=("hit", -1)
    ),
    "40k-11": Edition(
        cover=("number_to_hit", 1),
        excess="lost",
        lethal_is_optional=True,
        halves_bonuses=True,
        stealth=("cover", 1),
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
