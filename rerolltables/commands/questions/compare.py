"""The table and verdicts of `compare`, where each matchup is compared with the first."""

from collections.abc import Iterable, Mapping, Sequence
from math import isclose

from rerolltables.commands.questions.matchups import Matchup, solve
from rerolltables.errors import InputError
from rerolltables.outputs.grids.aligned_text import aligned
from rerolltables.tables.common import PSUCCESS

_MEASURES = ("psuccess", "ehit_points")


def comparison(matchups: Sequence[Matchup]) -> list[dict[str, float]]:
    """Each matchup's results, with `psuccess_diff` and `ehit_points_diff` from the first."""
    if len(matchups) < 2:
        raise InputError('give two matchups or more, like "d400(3x) vs d400(2x)" "d420(2x) vs d400(2x)"')
    results = solve(matchups)
    return [row | {f"{name}_diff": _difference(row[name], results[0][name]) for name in _MEASURES} for row in results]


def side_by_side(matchups: Sequence[Matchup], results: Sequence[Mapping[str, float]]) -> str:
    rows = [["matchup", "chance", "difference", "margin per attempt", "difference"]]
    for matchup, result in zip(matchups, results, strict=True):
        chance, margin = f"{result['psuccess_diff']:+z.2%}", f"{result['ehit_points_diff']:+z.1f}"
        first = len(rows) == 1
        rows.append(
            [
                str(matchup),
                PSUCCESS.show(result["psuccess"]),
                "" if first else chance,
                f"{result['ehit_points']:.1f}",
                "" if first else margin,
            ]
        )
    return aligned(rows)


def verdicts(matchups: Sequence[Matchup], results: Sequence[Mapping[str, float]]) -> list[str]:
    """A sentence comparing the first choice with each other one. With three or more, a last one names the best."""
    shared = len({matchup.defense.spelling for matchup in matchups}) == 1
    names = [matchup.offense.spelling if shared else str(matchup) for matchup in matchups]
    opening = f"Against {matchups[0].defense.spelling}, " if shared else "For the offense, "
    lines = [opening + _verdict(names[0], results[0], *pair) for pair in zip(names[1:], results[1:], strict=True)]
    if len(matchups) > 2:
        often, margin = (_leaders(names, [result[name] for result in results]) for name in _MEASURES)
        lines.append(f"Hits most often: {often}. Most margin per attempt: {margin}.")
    return lines


def _verdict(name: str, first: Mapping[str, float], other_name: str, other: Mapping[str, float]) -> str:
    chance, margin = (-other[f"{measure}_diff"] for measure in _MEASURES)
    chances = _first_different(
        [PSUCCESS.show(row["psuccess"], places) for row in (first, other)] for places in range(2, 9)
    )
    margins = _first_different([f"{row['ehit_points']:.{places}f}" for row in (first, other)] for places in range(1, 9))
    hits = {1: "more often than", 0: "as often as", -1: "less often than"}[_sign(chance)]
    earns = {1: "more", 0: "the same", -1: "less"}[_sign(margin)]
    joiner = "and" if _sign(chance) == _sign(margin) else "but"
    return f"{name} hits {hits} {other_name} ({chances}) {joiner} earns {earns} margin per attempt ({margins} points)."


def _sign(value: float) -> int:
    return (value > 0) - (value < 0)


def _first_different(attempts: Iterable[list[str]]) -> str:
    """Given two numbers at increasing precision, return "A to B" where they first differ, or "A" if they never do."""
    pairs = list(attempts)
    return next((f"{first} to {second}" for first, second in pairs if first != second), pairs[0][0])


def _leaders(names: Sequence[str], values: Sequence[float]) -> str:
    """The names that have the highest value."""
    return " and ".join(name for name, value in zip(names, values, strict=True) if not _difference(value, max(values)))


def _difference(value: float, base: float) -> float:
    """The difference, or 0 if it is only rounding error."""
    return 0.0 if isclose(value, base, rel_tol=1e-11) else value - base
