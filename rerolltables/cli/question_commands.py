"""The commands that take matchups."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any

import click

from rerolltables.cli.messages import say
from rerolltables.cli.options import NUMBERS, OUTPUT, SELECTION, command
from rerolltables.cli.output import deliver
from rerolltables.cli.table_commands import option_for
from rerolltables.commands.questions.calc import chance_in_words, coggs_figures, headline, reading, rolls_in_words
from rerolltables.commands.questions.matchups import (
    RULE_NAMES,
    Matchup,
    are_rolls,
    matchup_lines,
    parse_matchups,
    rules_in_force,
    solve,
)
from rerolltables.inputs.reading.text_encoding import decode
from rerolltables.tables.declare.deferred import load_pyarrow
from rerolltables.tables.single_dice.target import KIND

_MATCHUPS = click.Argument(["matchups"], nargs=-1)
_FIGURES_TO = click.Option(["-o", "--output"], metavar="FILE", help="Write the figures as a table, in any format.")
_RULES = [option_for(KIND.parameters[name], single=True) for name in RULE_NAMES if name != "ties"] + [
    click.Option(
        ["--ties"],
        metavar="lose|win",
        help="Whether the offense loses or wins a tie.  [default: lose; on physical dice, win against a number]",
    )
]


@command(
    [_MATCHUPS, *_RULES, _FIGURES_TO, *NUMBERS], 'calc "d20+5+d4 vs 15"', 'calc "d100(1x) vs d150(-2x)"', "calc 4d6kh3"
)
def calc(matchups: Sequence[str], **options: Any) -> None:
    """The odds of a matchup, or the mean and range of a roll.

    A matchup is any roll against a roll or a number. A bonus like +5 is added to a d20, and "with advantage" or "with
    disadvantage" may follow. The first line gives the chance of a hit and, in brackets, the margins of a weak, a mean
    and a strong hit. With no matchup, it reads one from each line of standard input, which may be its own earlier
    output.
    """
    texts, places = _texts(matchups)
    if are_rolls(texts):
        _describe(texts, options, compared=False)
        return
    parsed = parse_matchups(texts, _rules(options), places)
    results = solve(parsed)
    if options["output"]:
        _save(parsed, results, options)
        return
    for matchup, result in zip(parsed, results, strict=True):
        click.echo(headline(matchup, result))
        if len(parsed) > 1 and 0 < result["psuccess"] <= 0.005:
            say("  " + chance_in_words(result["psuccess"]))
    if len(parsed) == 1:
        say(f"{reading(parsed[0], results[0])} {_how_read(parsed)}")
    else:
        say(f"Each line is the chance of a hit (weak, mean and strong hit). {_how_read(parsed)}")
    if in_cogg := coggs_figures(parsed, _rules(options)):
        say(in_cogg)
    say(rules_in_force(parsed).for_terminal)


@command(
    [_MATCHUPS, *_RULES, _FIGURES_TO, *NUMBERS],
    'compare "d400(3x) vs d400(2x)" "d420(2x) vs d400(2x)"',
    'compare "d20(1x) vs 15" "d20+d4 vs 15"',
)
def compare(matchups: Sequence[str], **options: Any) -> None:
    """Choices side by side, with a verdict.

    Each matchup is compared with the first, by the offense's chance of a hit and its margin per attempt. Rolls with no
    "vs" are compared by their means.
    """
    from rerolltables.commands.questions.compare import comparison, side_by_side, verdicts

    texts, places = _texts(matchups)
    if are_rolls(texts):
        _describe(texts, options, compared=True)
        return
    parsed = parse_matchups(texts, _rules(options), places)
    results = comparison(parsed)
    if options["output"]:
        _save(parsed, results, options)
        return
    click.echo(side_by_side(parsed, results) + "\n")
    for line in *verdicts(parsed, results), _how_read(parsed):
        say(line)
    say(rules_in_force(parsed).for_terminal)


@command(
    [
        click.Argument(["matchup"], nargs=-1, required=True, metavar="MATCHUP"),
        click.Option(
            ["--within"], default="0.5%", show_default=True, metavar="CHANCE", help="The largest difference in chance."
        ),
        *_RULES,
        *SELECTION,
        *OUTPUT,
    ],
    'similar "d300(2x) vs d700(1x)"',
)
def similar(matchup: Sequence[str], within: str, **options: Any) -> None:
    """Matchups with about the same chance, nearest first.

    They come from the standard opposed grid, under the same rules. For physical dice, they are the common ones.
    """
    from rerolltables.commands.questions.answers import similar_table

    load_pyarrow()
    deliver(similar_table(" ".join(matchup), within, _rules(options)), options)


def _save(matchups: Sequence[Matchup], results: Sequence[Mapping[str, float]], options: dict[str, Any]) -> None:
    from rerolltables.commands.questions.answers import answer_table

    deliver(answer_table(matchups, results), options)


def _describe(texts: Sequence[str], options: dict[str, Any], *, compared: bool) -> None:
    from rerolltables.commands.questions.roll_summary import describe_rolls, highest_mean

    described = describe_rolls(texts, _rules(options))
    verdict = [highest_mean(described)] if compared else []
    if options["output"]:
        from rerolltables.commands.questions.answers import description_table

        deliver(description_table(described), options)
        return
    click.echo("\n".join(map(str, described)))
    legend = "At least nine rolls in ten are in the usual range, and the spread is the standard deviation."
    say(" ".join([*verdict, rolls_in_words(one.side for one in described), legend]))


def _how_read(matchups: Sequence[Matchup]) -> str:
    return rolls_in_words(side for matchup in matchups for side in (matchup.offense, matchup.defense))


def _rules(options: dict[str, Any]) -> dict[str, Any]:
    return {name: options[name] for name in RULE_NAMES}


def _texts(typed: Sequence[str]) -> tuple[Sequence[str], Sequence[str]]:
    """The matchups and, if they come from standard input, the line that each is on."""
    if tuple(typed) == ("-",) or not (typed or sys.stdin is None or sys.stdin.isatty()):
        places, texts = matchup_lines(decode(sys.stdin.buffer.read()))
        return texts, places
    if [text.lower().rstrip(".") for text in typed].count("vs") == 1:  # one matchup, typed without quotes
        return [" ".join(typed)], ()
    return typed, ()
