import random

import pytest

import rerolltables as rt
from rerolltables.notation.roll_parser import parse_roll
from rerolltables.notation.roll_words import in_words
from rerolltables.tables.any_roll.shared import ROLL
from tests import roll_oracle

SPELLINGS = {
    "1D6 + 2": "d6+2",
    "5+d4−1": "d4+4",
    "'4df'": "4dF",
    "D%": "d%",
    "d{2,0,+1,0}": "d{0,0,1,2}",
    "2d6ro=1": "2d6ro1",
    "4dFro=-1": "4dFro=-1",
    "d6ma5mi3": "d6min3max5",
    "d6x": "d6!",
    "d6e6": "d6!",
    "d10x>=9": "d10!>=9",
    "4d6pl1": "4d6dl1",
    "4d6d1": "4d6dl1",
    "5d6ph1pl1": "5d6dl1dh1",
    "2d20kh": "2d20kh1",
    "2d6kh3": "2d6",
    "5d10cs>=8f=1": "5d10>=8f1",
    "5d10>=8!": "5d10!cs>=8",
    "d20+5(1x)": "d20(1x)+5",
    "d20(0x)+-1": "d20-1",
    "-d4(-1)*2+3*2": "-d4(-1x)*2+6",
    "d6xo6": "d6xo",
    "1d6ra1": "d6xo1",
    "5d10cs>=6df=1": "5d10>=6f1",
    "(d6+2)*3": "d6*3+6",
    "-(d6-d4)": "-d6+d4",
    "(d6+d4+1)(1x)": "(d6+d4)(1x)+1",
    "max(d6,d8)": "{d6,d8}kh1",
    "min(4d6, 20)": "{4d6,20}kl1",
    "{d6,d8}": "d6+d8",
    "{d6,d8}k1": "{d6,d8}kh1",
    "/r 2d6[fire, magic]+3 # greatsword": "2d6+3",
    "3d6even": "3d{0,0,0,1,1,1}",
    "{ d80, d130(1x), d60 }kh": "{d80,d130(1x),d60}kh1",
}
REFUSED = {
    "{3d6}>10": "To test the total, give the number as the target",
    "2d6ro<2": "2d6ro<=2 (Roll20) or 2d6ro1 (Avrae",
    "10d10>7": "10d10>=7 (Roll20) or 10d10>=8",
    "4d6r1": "4d6rr1 (Roll20) or 4d6ro1 (Foundry)",
    "4d6k3": "Write 4d6kh3",
    "2d6!kh1": "With !!",
    "4d6kh3ro1": "Write 4d6ro1kh3",
    "5d6kh3kl1": "dl1dh1",
    "d6ro1ro2": "ro<=2",
    "3d6<=12": "3d6 vs <=12",
    "d20+5>=15": "d20+5 vs >=15",
    "3d6!!>=8": "3d6!!cs>=8",
    "1d20cs20+5": "Write d20+5 (Roll20) or d20=20+5 (Foundry)",
    "6d10x2>=9": "limit on the number of explosions",
    "5d10!k2": "keeping single dice from an explosion",
    "max(2d20)": "2d20kh1",
    "d20 adv": "d20(1x)",
    "d1!": "never ends",
    "d6rr<=6": "never ends",
    "d6/2": "division",
    "d10x10": "d10*10 (rulebooks) or d10! (Foundry)",
    "d6min2!": "cannot be used on exploding dice",
    "d6-": "at its end",
    "d6+ogre": "at 'ogre'",
    "2 3": "two numbers",
    "!rr 3 1d20+5": "at '!rr': this chat command",
    "/br 2d6": "at '/br': this chat command",
    "d1.000": "whole numbers",
    "d20-2..2": "d20+-2..2",
    "d6dl1": "nothing would be kept",
    "d100001": "100,000 sides",
    "1000d1000": "too large",
    "200d1000kh100": "too large",
    "d100!>=2": "too large",
    "1..1000d1..1000+1..1000": "the limit is",
    "{" * 5000: "too long",
    "{" * 50: "deep",
}


@pytest.mark.parametrize("typed", SPELLINGS)
def test_the_one_spelling(typed):
    assert ROLL.values(typed) == [SPELLINGS[typed]]


@pytest.mark.parametrize("typed", REFUSED, ids=lambda typed: typed[:20])
def test_a_refusal_says_why_and_offers_the_rewrite(typed):
    with pytest.raises(rt.InputError) as caught:
        ROLL.values(typed)
    assert REFUSED[typed] in str(caught.value)


def test_ranges_and_lists():
    assert ROLL.values("d4..8:2!,{d4,d6}kh1,1..2d10>=7..8") == [
        "d4!",
        "d6!",
        "d8!",
        "{d4,d6}kh1",
        "d10>=7",
        "d10>=8",
        "2d10>=7",
        "2d10>=8",
    ]
    assert ROLL.values(["-1..0", "d%+-1..1", "d6-1..2", 5.0]) == ["-1", "0", "d%-1", "d%", "d%+1", "d6-1", "d6-2", "5"]


def test_rolls_sort_as_people_expect():
    rolls = ["-1", "2", "10", "d4", "d6-1", "d6", "d6+2", "d6+10", "2d6", "10d6", "12d6kh2", "12d6kh10", "d20"]
    assert ROLL.ordered(rolls[::-1]) == rolls


def test_every_spelling_parses_back_to_itself():
    rng = random.Random(1)
    for text in [*SPELLINGS.values(), *(roll_oracle.random_roll(rng).text for _ in range(200))]:
        roll = parse_roll(text)
        assert parse_roll(str(roll)) == roll and in_words(roll)


def test_random_text_is_a_roll_or_an_input_error():
    steps = "! !! x xo e ro rr ra r k kh kl dl d cs cf df f s even min max (1x)"
    pieces = [*steps.split(), "d6", "2d10", "dF", "d%", "d{1,2}", "max(", *"{},+-*()<>=. 0129[]#٣²é"]
    rng, read = random.Random(2), 0
    for _ in range(25_000):
        try:
            values = ROLL.values(
                rng.choice(["", "3d6", "{d6,", "{2d6}", "(d6"]) + "".join(rng.choices(pieces, k=rng.randint(1, 5)))
            )
        except rt.InputError:
            continue
        assert ROLL.values(values) == values
        read += 1
        if read % 4 == 0:
            assert rt.totals(roll=values[0]).probability.sum() == pytest.approx(1, abs=3e-6)
    assert read > 500
