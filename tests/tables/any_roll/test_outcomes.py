import pytest

import rerolltables as rt


@pytest.mark.parametrize(
    ("bands", "roll", "chances"),
    [
        ("pbta", "2d6", {"miss": 15 / 36, "weak": 15 / 36, "strong": 6 / 36}),
        ("fate", "4dF", {"fail": 31 / 81, "tie": 19 / 81, "succeed": 26 / 81, "style": 5 / 81}),
        ("blades", "2d6kh1", {"bad": 9 / 36, "partial": 16 / 36, "full": 11 / 36}),
        ("savage", "{d6!,d6!}kh1", {"fail": 1 / 4, "success": 3 / 4 - 335 / 1296, "raise": 335 / 1296}),
    ],
)
def test_a_preset_of_bands_brings_its_rolls(bands, roll, chances):
    table = rt.outcomes(bands=bands, rerolls=0).query("roll == @roll")
    assert dict(zip(table.outcome, table.probability, strict=True)) == pytest.approx(chances)
    assert rt.pivot(rt.outcomes(bands=bands)).columns.tolist() == list(chances)
