"""The kernel of `attack`: it hands rows to the engine, and adds what a buff gains, the costs and `ignored`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rerolltables.engine.arrays import Array, distinct
from rerolltables.engine.wargames.attack_rules import SINGLE_REROLLS, Rules, add_up, buff_for, wound_roll
from rerolltables.engine.wargames.cases import Cases, solve_cases
from rerolltables.engine.wargames.editions import EDITIONS
from rerolltables.engine.wargames.weapons import Attacks, Catalog
from rerolltables.notation.effects import Effects, ParsedEffect, present_in
from rerolltables.tables.declare.columns import COST
from rerolltables.tables.declare.kernel_rows import EncodedText, Results, Rows

_RULE_AXES = ("keywords", "traits", "buff", "edition")
_NUMBER_AXES = ("attackers", "ap", "save", "invulnerable", "ward", "wounds", "models", "needed")
_ROUNDING = 1e-13  # a smaller gain is rounding error


def kernel(rows: Rows, options: Mapping[str, Any]) -> Results:
    weapons, sizes = rows.members("attacker")
    pairs, depths = weapons.members("defender")
    samples, place = distinct(*(pairs.arrays[name] for name in _RULE_AXES))
    effects, with_buff, without_buff, single_rerolls = [], [], [], []
    rule_sets: dict[Rules, int] = {}  # the number of each in the catalog

    def number_of(edition: str, *stated: ParsedEffect) -> int:
        return rule_sets.setdefault(add_up(stated, EDITIONS[edition]), len(rule_sets))

    for row in samples:
        keywords, traits, buff, edition = (pairs.parsed[name][pairs.arrays[name][row]] for name in _RULE_AXES)
        applying = buff_for(keywords, buff, EDITIONS[edition])
        for_every_weapon = [parsed for parsed in applying if _field_of(parsed) not in SINGLE_REROLLS]
        present = present_in([*keywords.each, *traits.each, *applying])
        in_force = {_field_of(parsed) for parsed in applying if parsed.applies(present)}
        single_rerolls.append([name in in_force for name in SINGLE_REROLLS])
        effects.append((keywords, traits, buff))
        with_buff.append(number_of(edition, *keywords.each, *traits.each, *for_every_weapon))
        without_buff.append(number_of(edition, *keywords.each, *traits.each))
    catalog = Catalog.of([*rows.parsed["attacks"], *rows.parsed["damage"]], list(rule_sets))

    never = np.zeros(len(pairs), bool)
    wound = np.where(np.isnan(pairs["wound"]), wound_roll(pairs["strength"], pairs["toughness"]), pairs["wound"])
    attacks = Attacks(
        attacks=pairs.arrays["attacks"],
        hit=np.nan_to_num(pairs["hit"]).astype(int),
        wound=wound.astype(int),
        damage=pairs.arrays["damage"] + len(rows.parsed["attacks"]),
        carries=pairs.holds("excess", "carries"),
        rules=np.take(with_buff, place),
        declines_lethal=never,
        **dict(zip(SINGLE_REROLLS, np.take(single_rerolls, place, axis=0).T, strict=True)),
        **{name: pairs[name] for name in _NUMBER_AXES},
    )
    buffed = Cases(attacks, sizes, depths[np.cumsum(sizes) - sizes])

    # A row with a buff is worked out once more without it, to find what the buff gains.
    has_buff = np.flatnonzero(rows.each("buff", lambda buff: bool(buff.each)))
    plain = attacks._replace(rules=np.take(without_buff, place), **dict.fromkeys(SINGLE_REROLLS, never))
    samples, twin = rows.take(has_buff).distinct(rows.arrays.keys() - {"buff", "needed", "position", COST})
    outcome = solve_cases(buffed.followed_by(buffed._replace(rows=plain).take(has_buff[samples])), catalog)

    results: dict[str, Array | EncodedText] = {name: values[: len(rows)] for name, values in outcome._asdict().items()}
    lost = outcome.mean_lost[: len(rows)]
    unbuffed = lost.copy()
    unbuffed[has_buff] = outcome.mean_lost[len(rows) :][twin]
    added = np.where(np.abs(lost - unbuffed) < _ROUNDING * unbuffed, 0, lost - unbuffed)
    gain = np.zeros(len(rows))
    gain[has_buff] = (added / np.where(unbuffed > 0, unbuffed, np.nan))[has_buff]
    if COST in options:
        cost = rows[COST]
        results |= {COST: cost, "lost_per_100": 100 * lost / np.where(cost > 0, cost, np.nan)}
    ignored = _ignored([_unknown_words(some) for some in effects], place, buffed.sizes * buffed.depths)
    return results | {"gain": gain, "added": added, "ignored": ignored}


def count_slain(rows: Rows, options: Mapping[str, Any]) -> Array:
    return rows.total("defender", "models") + 1


def distribution_kernel(rows: Rows, options: Mapping[str, Any]) -> Results:
    results = kernel(replace(rows, arrays={**rows.arrays, "needed": rows["position"]}), options)
    return {"slain": rows["position"], "probability": results["pexactly"], "at_least": results["psuccess"]}


def _field_of(parsed: ParsedEffect) -> str:
    return parsed.effect.sets if parsed.effect else ""


def _unknown_words(effects: Sequence[Effects]) -> tuple[str, ...]:
    """The words that do nothing. A word that an anti- effect names as its type of target is not one of them."""
    named = {word for some in effects for parsed in some.each for word in (*parsed.needs, *parsed.unless)}
    ignored = (parsed for some in effects for parsed in some.each if parsed.is_ignored)
    return tuple(parsed.spelling for parsed in ignored if not (parsed.counts and parsed.spelling in named))


def _ignored(words: Sequence[tuple[str, ...]], place: Array, sizes: Array) -> EncodedText:
    """The unknown words of each row, or of each group. `place` is each row's index into `words`."""
    if len(sizes) == len(place):
        texts = [_joined([some]) for some in words]
    else:
        ends, of_row = np.cumsum(sizes).tolist(), [words[index] for index in place.tolist()]
        numbers: dict[tuple[tuple[str, ...], ...], int] = {}
        groups = (tuple(of_row[end - size : end]) for end, size in zip(ends, sizes.tolist(), strict=True))
        place = np.array([numbers.setdefault(group, len(numbers)) for group in groups])
        texts = [_joined(group) for group in numbers]
    return EncodedText(np.where([bool(text) for text in texts], np.arange(len(texts)), np.nan)[place], texts)


def _joined(words: Iterable[tuple[str, ...]]) -> str:
    return ", ".join(dict.fromkeys(word for some in words for word in some))
