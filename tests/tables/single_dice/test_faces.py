from fractions import Fraction

import rerolltables as rt
from tests import oracle


def test_faces():
    table = rt.faces(die="1,2,6,300", rerolls="-50,-2.3,0,1,0.25,50", low_face="0,1")
    for (die, rerolls, low_face), rows in table.groupby(["die", "rerolls", "low_face"]):
        weights = oracle.die(die, rerolls, low_face)
        total = left = sum(weights.values())
        assert rows.face.tolist() == list(weights)
        for row, weight in zip(rows.to_dict("records"), weights.values(), strict=True):
            oracle.check(row, {"probability": Fraction(weight, total), "at_least": Fraction(left, total)})
            left -= weight
