import rerolltables as rt
from tests import oracle


def test_equivalence():
    for row in rt.equivalence(die="1..13,20,37", rerolls="-50,-3..3,9,50").to_dict("records"):
        oracle.check(row, oracle.equivalence(row["die"], row["rerolls"]))
