"""Whose dice they are: physical ones, or those of the MUD COGG."""

from collections.abc import Callable, Mapping

from rerolltables.errors import InputError, Remedy
from rerolltables.tables.declare.kind import Default, Stated

LARGEST_PHYSICAL_DIE = 20


def dice_defaults(*dice: str, physical_ties: str = "lose") -> Callable[[Stated], Mapping[str, Default]]:
    """The `defaults` of a table whose axes of die sizes are `dice`. Their own defaults are COGG's large dice."""

    def defaults(stated: Stated) -> dict[str, Default]:
        is_physical = _is_physical(stated, dice)
        percentiles = "standard" if is_physical else "inner"
        if "tabletop" not in stated.values:  # an earlier output is computed again under its own rule
            percentiles = stated.recorded.get("percentiles", percentiles)
        return {
            "tabletop": Default(is_physical),
            "low_face": Default(int(is_physical)),
            "ties": Default(physical_ties if is_physical else "lose"),
            "percentiles": Default(percentiles),
        }

    return defaults


def _is_physical(stated: Stated, dice: tuple[str, ...]) -> bool:
    low_faces = set(stated.values.get("low_face", ()))
    if "tabletop" in stated.values:
        is_physical = bool(stated.values["tabletop"][0])
        if "low_face" in stated.headers and low_faces - {int(is_physical)}:
            whose = "physical dice start at 1" if is_physical else "COGG's dice start at 0"
            header = stated.headers["low_face"]
            remedy = Remedy("To overrule that column", "ignore", header, header)
            raise InputError(
                f"{whose}, but the column {header} says otherwise", keywords=["tabletop"], remedies=[remedy]
            )
        return is_physical
    are_small = all(max(stated.values.get(name) or [LARGEST_PHYSICAL_DIE + 1]) <= LARGEST_PHYSICAL_DIE for name in dice)
    is_physical_output = stated.is_output and low_faces == {1}
    return is_physical_output or (are_small and 0 not in low_faces)
