import pytest


@pytest.mark.parametrize(
    ("axes", "cause"),
    [
        ("--offense-die 1..100000", "1,048,576 rows"),
        ("--offense-die 5 --offense-rerolls 0 --defense-die 1..2000", "16,384 columns"),
    ],
)
def test_a_table_too_large_for_a_sheet_is_refused_before_computing(refused, monkeypatch, axes, cause):
    monkeypatch.delattr("rerolltables.engine.single_dice.opposed_roll.solve")
    message = refused(f"opposed {axes} -o t.xlsx")
    assert cause in message and "--where" in message
