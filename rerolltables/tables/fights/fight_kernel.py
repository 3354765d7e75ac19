"""The kernels of the table `fight`: how each fight ends, or how it stands after each round."""

from collections.abc import Iterator, Mapping
from itertools import islice
from math import inf
from typing import Any

import numpy as np

from rerolltables.engine.arrays import Array, ceil_div
from rerolltables.engine.fights.race import MOST_ROUNDS, Fights, Outcome, Side, by_round, outcome
from rerolltables.engine.fights.turn_damage import Swing, Turn, blows_of
from rerolltables.engine.fights.worth import extra_hit_points
from rerolltables.engine.kernel_progress import reported
from rerolltables.engine.totals.d20_attack import Strike
from rerolltables.notation.matchup_text import Side as WhoseSide
from rerolltables.notation.roll_parser import parse_roll
from rerolltables.notation.rolls import Roll
from rerolltables.tables.d20.pf2_sheets import PF2
from rerolltables.tables.d20.strike_axes import NONE
from rerolltables.tables.declare.kernel_rows import Results, Rows
from rerolltables.tables.fights.fight_axes import AS_IN_STRIKE, AUTO, COGG, OF_AN_ATTACK
from rerolltables.tables.fights.fight_rules import rules_of
from rerolltables.tables.two_sides import FOE

_FIGHTS_AT_ONCE = 2**15
_RAREST = 1e-4  # rounds are listed until only this chance of more is left
_TIES_WON = {"you": 1, "foe": 0, "either": 0.5, "both": 0}  # by who strikes first
_TIES_LOST = {"you": 0, "foe": 1, "either": 0.5, "both": 0}
_NO_BONUS = Roll(())

_Attack = Mapping[str, Any]  # one row's values, by the names that they have when we are the attacker


def kernel(rows: Rows, options: Mapping[str, Any]) -> Results:
    ours, theirs = _Turns(rows, "", FOE), _Turns(rows, FOE, "")
    results = np.full((5, len(rows)), np.nan)
    # In this order, the fights of a part have few different foes.
    order = np.argsort(theirs.index, kind="stable")
    for part in reported(np.array_split(order, ceil_div(len(rows), _FIGHTS_AT_ONCE))):
        fights = _fights(rows.take(part), ours.side(part), theirs.side(part))
        found = outcome(fights)
        results[:4, part] = found[:4]
        if len(rerolling := np.flatnonzero(ours.has_rerolls[part])):
            plain = fights.take(rerolling)._replace(ours=ours.side(part[rerolling], with_rerolls=False))
            results[4, part[rerolling]] = extra_hit_points(plain, Outcome(*(one[rerolling] for one in found)))
    return dict(zip(("psuccess", "plose", "pdraw", "mean_rounds", "worth"), results, strict=True))


def count_rounds(rows: Rows, options: Mapping[str, Any]) -> Array:
    return np.array([chances.shape[1] for chances in _each_by_round(rows)], int)


def round_kernel(rows: Rows, options: Mapping[str, Any]) -> Results:
    position = rows["position"]
    firsts, fight = rows.distinct(rows.arrays.keys() - {"position"})
    each = list(_each_by_round(rows.take(firsts)))
    chances = np.array([each[one][:, at] for one, at in zip(fight.tolist(), position.tolist(), strict=True)])
    return {"round": position + 1, **dict(zip(("psuccess", "plose", "pdraw"), chances.reshape(-1, 3).T, strict=True))}


def _each_by_round(rows: Rows) -> Iterator[Array]:
    if not len(rows):
        return
    every = np.arange(len(rows))
    fights = _fights(rows, _Turns(rows, "", FOE).side(every), _Turns(rows, FOE, "").side(every))
    for row in every:
        fight = fights.take(every[row : row + 1])
        limit = int(min(fight.limit[0], MOST_ROUNDS)) if fight.possible(fight.limit + inf)[:3].any() else 1
        for rounds in sorted({min(limit, 50), limit}):
            *endings, goes_on = by_round(fight, rounds)[:, 0]
            if goes_on[-1] < _RAREST:
                break
        yield np.array(endings)[:, : 1 + np.count_nonzero(goes_on >= _RAREST)]


def _fights(rows: Rows, ours: Side, theirs: Side) -> Fights:
    won, lost = (rows.each("first", shares.get) for shares in (_TIES_WON, _TIES_LOST))
    return Fights(ours, theirs, np.nan_to_num(rows["rounds"].astype(float), nan=inf, posinf=inf), won, lost)


class _Turns:
    """The distinct turns that one fighter takes in some rows. Each fighter's axes start with their prefix."""

    def __init__(self, rows: Rows, attacker: str, target: str) -> None:
        axes = {name: attacker + name for name in OF_AN_ATTACK} | {"rules": "rules"}
        axes |= {name: target + name for name in ("defense", "defense_rerolls")}
        axes |= {"dc": "dc", "save": "foe_save"} if target == FOE else {}
        side: WhoseSide = "defender" if attacker == FOE else "attacker"
        group = [rows.grouped[side].key] if side in rows.grouped else []
        firsts, self.index = rows.distinct([*axes.values(), *group])
        members, sizes = rows.take(firsts).members(side)
        columns = map(members.values, axes.values())
        each = (dict(zip(axes, values, strict=True)) for values in zip(*columns, strict=True))
        self._attacks = [list(islice(each, size)) for size in sizes.tolist()]
        self._to_deal = np.nan_to_num(rows[target + "hp"], nan=1).astype(int)
        has_rerolls = [any(one["rerolls"] > 0 for one in attacks) for attacks in self._attacks]
        self.has_rerolls = np.array(has_rerolls, bool)[self.index]

    def side(self, rows: Array, *, with_rerolls: bool = True) -> Side:
        used, index = np.unique(self.index[rows], return_inverse=True)
        blows = [blows_of(_turn(self._attacks[one], with_rerolls)) for one in used.tolist()]
        return Side(blows, index, self._to_deal[rows])


def _turn(attacks: list[_Attack], with_rerolls: bool) -> Turn:
    turn: list[tuple[Strike | Swing, int]] = []
    for one in attacks:
        attack, defense, dc = one["attack"], one["defense"], one.get("dc", np.nan)
        rerolls = one["rerolls"] if with_rerolls else min(one["rerolls"], 0)
        first_hit, crit_extra = (None if one[name] == NONE else one[name] for name in ("first_hit", "crit_extra"))
        rules, dealt = rules_of(one["rules"], attack, defense), (one["crit"], one["damage"], first_hit)
        of_pf2 = one["penalty"], one["rules"] == PF2
        made: Strike | Swing
        if not np.isnan(dc):
            made = Strike(
                parse_roll("d20"), int(rerolls), _NO_BONUS, 0, *dealt, int(dc), int(one["save"]), None, *of_pf2
            )
        elif attack == NONE:
            continue
        elif attack == AUTO:
            made = Swing(None, 0, _NO_BONUS, 0, one["damage"], is_cogg=False)
        elif rules in AS_IN_STRIKE:
            made = Strike(attack, int(rerolls), _NO_BONUS, defense.constant, *dealt, None, 0, crit_extra, *of_pf2)
        else:
            made = Swing(attack, rerolls, defense, one["defense_rerolls"], one["damage"], rules == COGG)
        turn.append((made, one["attacks"]))
    return tuple(turn)
