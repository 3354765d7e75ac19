import rerolltables as rt
from tests import oracle


def test_fudge_advice():
    table = rt.fudge_advice(dice="1,4", skill="0..5", target="-5..5")
    assert len(table.drop_duplicates(list(table.columns[:6]))) == (3 + 15) * 6 * 11
    for row in table.to_dict("records"):
        throw = (-1,) * row["minuses"] + (0,) * row["blanks"] + (1,) * row["pluses"]
        count, chance = oracle.all_at_once(oracle.FUDGE, throw, row["skill"], row["target"])
        assert (row["reroll_minuses"], row["reroll_blanks"]) == (throw[:count].count(-1), throw[:count].count(0))
        oracle.check(row, {"psuccess": chance, "probability": oracle.throws(oracle.FUDGE, row["dice"])[throw]})
