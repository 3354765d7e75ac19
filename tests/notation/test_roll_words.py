from rerolltables.notation.roll_parser import parse_roll
from rerolltables.notation.roll_words import in_words


def test_a_roll_in_words():
    assert in_words(parse_roll("4d6ro1kh3(1x)-2")) == (
        "4 dice of 6 sides, rerolling 1 once, keeping the 3 highest, rolled twice, keeping the highest; minus 2"
    )
