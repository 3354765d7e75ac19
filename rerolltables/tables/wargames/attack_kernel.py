"""The kernel of the `attack` table: it hands rows to the engine, and adds `gain`, the costs and `ignored`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from rerolltables.engine.wargames.editions import EDITIONS
from rerolltables.notation.effects import Effects, ParsedEffect
from rerolltables.tables.declare.columns import COST
from rerolltables.tables.declare.deferred import Array, np
from rerolltables.tables.declare.kernel_rows import EncodedText, Results, Rows

_RULE_AXES = ("keywords", "traits", "buff", "edition")
_NUMBER_AXES = ("attackers", "ap", "save", "invulnerable", "ward", "wounds", "models", "needed")
_SINGLE_REROLLS = ("one_hit", "one_wound")


def kernel(rows: Rows, options: Mapping[str, Any]) -> Results:
    from rerolltables.engine.arrays import distinct
    from rerolltables.engine.wargames.attack_rules import Rules, add_up, buff_for, wound_roll
    from rerolltables.engine.wargames.attack_sequence import solve
    from rerolltables.engine.wargames.squads import solve_squads
    from rerolltables.engine.wargames.weapons import Attacks, Catalog

    squads, (rows, sizes) = rows, rows.members("attacker")
    samples, place = distinct(*(rows.arrays[name] for name in _RULE_AXES))
    effects, with_buff, without_buff, single_rerolls = [], [], [], []
    rule_sets: dict[Rules, int] = {}  # the number of each in the catalog

    def number_of(edition: str, *stated: ParsedEffect) -> int:
        return rule_sets.setdefault(add_up(stated, EDITIONS[edition]), len(rule_sets))

    for row in samples:
        keywords, traits, buff, edition = (rows.parsed[name][rows.arrays[name][row]] for name in _RULE_AXES)
        applying = buff_for(keywords, buff, EDITIONS[edition])
        for_every_weapon = [parsed for parsed in applying if _field_of(parsed) not in _SINGLE_REROLLS]
        single_rerolls.append([name in map(_field_of, applying) for name in _SINGLE_REROLLS])
        effects.append((keywords, traits, buff))
        with_buff.append(number_of(edition, *keywords.each, *traits.each, *for_every_weapon))
        without_buff.append(number_of(edition, *keywords.each, *traits.each))
    catalog = Catalog.of([*rows.parsed["attacks"], *rows.parsed["damage"]], list(rule_sets))

    one_hit, one_wound = np.take(single_rerolls, place, axis=0).T
    never = np.zeros(len(rows), bool)
    wound = np.where(np.isnan(rows["wound"]), wound_roll(rows["strength"], rows["toughness"]), rows["wound"])
    buffed = Attacks(
        attacks=rows.arrays["attacks"],
        hit=np.nan_to_num(rows["hit"]).astype(int),
        wound=wound.astype(int),
        damage=rows.arrays["damage"] + len(rows.parsed["attacks"]),
        carries=rows.holds("excess", "carries"),
        rules=np.take(with_buff, place),
        one_hit=one_hit,
        one_wound=one_wound,
        declines_lethal=never,
        **{name: rows[name] for name in _NUMBER_AXES},
    )
    # A row with a buff is worked out once more without it, for `gain`.
    has_buff = rows.each("buff", lambda buff: bool(buff.each))
    plain = buffed._replace(rules=np.take(without_buff, place), one_hit=never, one_wound=never).take(has_buff)
    twin: Array | slice = slice(None)  # for each row or group with a buff, the index of the same one without it
    if not squads.grouped:
        if has_buff.any():
            distinct_rows, twin = distinct(*plain)
            plain = plain.take(distinct_rows)
        outcome = solve(buffed.followed_by(plain), catalog)
    else:
        has_buff = has_buff[np.cumsum(sizes) - sizes]
        outcome = solve_squads(buffed.followed_by(plain), np.concatenate([sizes, sizes[has_buff]]), catalog)

    count = len(has_buff)
    results: dict[str, Array | EncodedText] = {name: values[:count] for name, values in outcome._asdict().items()}
    gain = np.zeros(count)
    unbuffed = outcome.mean_lost[count:][twin]
    gain[has_buff] = outcome.mean_lost[:count][has_buff] / np.where(unbuffed > 0, unbuffed, np.nan) - 1
    if COST in options:
        cost = squads[COST]
        results |= {COST: cost, "lost_per_100": 100 * outcome.mean_lost[:count] / np.where(cost > 0, cost, np.nan)}
    ignored = _ignored([_unknown_words(some) for some in effects], place, sizes)
    return results | {"gain": np.where(np.abs(gain) < 1e-13, 0, gain), "ignored": ignored}


def count_slain(rows: Rows, options: Mapping[str, Any]) -> Array:
    return np.asarray(rows["models"] + 1)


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
