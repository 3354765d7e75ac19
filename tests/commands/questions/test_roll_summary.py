import pytest

import rerolltables as rt


def test_a_roll_alone_is_described(ok):
    assert ok("calc 4d6d1").startswith(
        "4d6dl1: mean 12.24, spread 2.85, usually 7 to 17 (from 3 to 18)\n4d6dl1 is 4 dice"
    )
    assert "Highest mean: 2d6." in ok("compare d12 2d6")
    assert rt.calc("d20").values.tolist() == [["d20", 10.5, pytest.approx(33.25**0.5), 1, 19]]
