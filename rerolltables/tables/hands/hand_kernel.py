"""The kernel of the table `hand`, and the check of `showing`."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from rerolltables.engine.arrays import Array, clamp_open_interval, distinct, groups
from rerolltables.engine.hands import table_throws
from rerolltables.engine.hands.game import Game
from rerolltables.engine.hands.hand_odds import after_rolling, before_rolling, rerolled_counts
from rerolltables.engine.hands.table_throws import Counts, count_throws
from rerolltables.engine.kernel_progress import reported
from rerolltables.engine.multisets import faces_of_dice, repeats_of_dice
from rerolltables.errors import InputError, Remedy, quoted
from rerolltables.notation.goals import Goal
from rerolltables.notation.hand_dice import Hand, Locked, Showing, spell_choice, spell_faces, split_by_kind
from rerolltables.tables.declare.kernel_rows import EncodedText, Results, Rows

MAX_LISTED_THROWS = 250_000
_MAX_LISTED_COUNTS = 25_000_000  # throws, times the faces of the dice


class _TextColumn:
    """A column of text that is filled in parts. Its cells are empty until then."""

    def __init__(self, length: int) -> None:
        self._codes = np.full(length, np.nan)
        self._texts = [""]

    def fill(self, rows: Array, codes: Array | int, texts: Sequence[str]) -> None:
        self._codes[rows] = codes + len(self._texts)
        self._texts += texts

    def encoded(self) -> EncodedText:
        return EncodedText(self._codes, self._texts)


def check_showing(roll: Hand, against: Hand, showing: Showing) -> None:
    kinds = roll.kinds + against.kinds
    if showing.is_all:
        throws, faces = count_throws(kinds), sum(len(kind.sides) for kind in kinds)
        most = min(MAX_LISTED_THROWS, _MAX_LISTED_COUNTS // faces)
        if throws > most:
            dice = f"{quoted(roll)} against {quoted(against)}" if against.kinds else quoted(roll)
            raise InputError(f"{dice} has more than {most:,} throws, too many to list. Give showing one throw")
    elif showing.yours:
        split_by_kind(roll, showing.yours)
        if against.kinds and not showing.theirs:
            raise InputError(f"showing needs their faces too, after vs, like {showing} vs {_first_throw(against)}")
        if showing.theirs and not against.kinds:
            raise InputError(
                "showing has faces after vs, so it needs their dice",
                remedies=[Remedy("For two d6, say", "against", "2d6")],
            )
        split_by_kind(against, showing.theirs)


def _first_throw(hand: Hand) -> str:
    return spell_faces(tuple(next(iter(kind.sides)) for kind in hand.kinds for _ in range(kind.number)))


def count_rows(rows: Rows) -> Array:
    lengths = np.ones(len(rows), int)
    for (roll, against, showing), same in rows.groups("roll", "against", "showing"):
        if showing.is_all:
            lengths[same] = count_throws(roll.kinds + against.kinds)
    return lengths


def value_before_rolling(
    roll: Hand, against: Hand, goal: Goal, rerolls: int, limit: int | str, locked: Locked
) -> float:
    chances, _ = before_rolling(Game(roll, against, goal, locked.faces), limit, rerolls)
    return float(chances[rerolls])


def solve(rows: Rows, options: Mapping[str, Any]) -> Results:
    numbers = {name: np.full(len(rows), np.nan) for name in ("psuccess", "gain", "probability", "mean_score")}
    texts = {name: _TextColumn(len(rows)) for name in ("showing", "keep", "reroll")}
    is_rolled = rows.each("showing", lambda showing: showing != Showing())
    for (roll, against, goal, locked, limit), same in reported(
        rows.groups("roll", "against", "goal", "locked", "limit")
    ):
        game = Game(roll, against, goal, locked.faces)
        value = numbers["mean_score" if game.is_score else "psuccess"]
        before, after = same[~is_rolled[same]], same[is_rolled[same]]
        if len(before):
            rerolls = rows["rerolls"][before]
            chance, gain = before_rolling(game, limit, int(rerolls.max()))
            value[before], numbers["gain"][before] = chance[rerolls], gain[rerolls]
        if len(after):
            after, shown = _throws_of(game, rows, after, texts["showing"])
            numbers["probability"][after] = _chance_of_throws(game, shown)
            yours = shown[: len(roll.kinds)]
            chance, gain, keep = _plays(game, limit, rows["rerolls"][after], shown)
            value[after], numbers["gain"][after] = chance, gain
            codes, kept, rerolled = _spell_plays(roll, yours, rerolled_counts(game.yours.kinds, yours, keep))
            texts["keep"].fill(after, codes, kept)
            texts["reroll"].fill(after, codes, rerolled)
    return {**numbers, **{name: column.encoded() for name, column in texts.items()}}


def _throws_of(game: Game, rows: Rows, wanted: Array, column: _TextColumn) -> tuple[Array, Counts]:
    """The wanted rows in a new order, and their throws of your dice and then theirs. It fills `column` with them."""
    roll, against = game.roll, game.against
    kinds = roll.kinds + against.kinds
    order, parts = [], []
    for (showing,), within in rows.take(wanted).groups("showing"):
        same = wanted[within]
        if showing.is_all:
            positions, codes = np.unique(rows["position"][same], return_inverse=True)
            counts = table_throws.nth_throws(kinds, positions)
            sides = [_spell_throws(roll, counts[: len(roll.kinds)]), _spell_throws(against, counts[len(roll.kinds) :])]
            column.fill(same, codes, list(map(" vs ".join, zip(*filter(None, sides), strict=True))))
            parts.append([kind_counts[:, codes] for kind_counts in counts])
        else:
            column.fill(same, 0, [str(showing)])
            faces = split_by_kind(roll, showing.yours) + split_by_kind(against, showing.theirs)
            parts.append(table_throws.repeated_throw(kinds, faces, len(same)))
        order.append(same)
    return np.concatenate(order), [np.hstack(counts) for counts in zip(*parts, strict=True)]


def _chance_of_throws(game: Game, shown: Counts) -> Array:
    kinds = game.roll.kinds + game.against.kinds
    chance = table_throws.chance_of_throws(kinds, shown)
    return clamp_open_interval(chance, np.full(len(chance), True), np.full(len(chance), count_throws(kinds) == 1))


def _plays(game: Game, limit: int | str, rerolls: Array, shown: Counts) -> tuple[Array, Array, Array]:
    """For each row: the chance, the gain and the keep."""
    yours = game.yours.index_of(shown[: len(game.roll.kinds)])
    theirs = np.broadcast_to(game.theirs.index_of(shown[len(game.roll.kinds) :]), yours.shape)
    samples, throw = distinct(yours, theirs)
    plays = after_rolling(game, limit, set(rerolls.tolist()), yours[samples], theirs[samples])
    chance, gain, keep = np.empty(len(yours)), np.empty(len(yours)), np.empty(len(yours), int)
    for (count,), same in groups(rerolls):
        chance[same], gain[same], keep[same] = (values[throw[same]] for values in plays[count])
    return chance, gain, keep


def _spell_throws(hand: Hand, shown: Counts) -> list[str]:
    """The text of each throw. The list is empty if the hand has no dice."""
    names = _names_of_dice(hand, list(map(faces_of_dice, shown)))
    return list(map(" ".join, zip(*names, strict=True)))


def _spell_plays(roll: Hand, shown: Counts, rerolled: Counts) -> tuple[Array, list[str], list[str]]:
    """Each row's index among the distinct plays, and the faces that each of those keeps and rerolls."""
    faces = list(map(faces_of_dice, shown))
    is_rerolled = np.vstack(
        [
            repeats_of_dice(kind_faces) <= np.take_along_axis(counts, kind_faces, axis=0)
            for kind_faces, counts in zip(faces, rerolled, strict=True)
        ]
    )
    samples, codes = distinct(*np.vstack(faces), *is_rerolled)
    throws = zip(*_names_of_dice(roll, [kind_faces[:, samples] for kind_faces in faces]), strict=True)
    plays = [spell_choice(roll, *play) for play in zip(throws, is_rerolled[:, samples].T.tolist(), strict=True)]
    return codes, [kept for kept, _ in plays], [rerolled for _, rerolled in plays]


def _names_of_dice(hand: Hand, faces: Sequence[Array]) -> list[list[str]]:
    """For each die, the name of its face in each throw."""
    names = []
    for kind, kind_faces in zip(hand.kinds, faces, strict=True):
        names += np.array(list(map(str, kind.sides)), object)[kind_faces].tolist()
    return names
