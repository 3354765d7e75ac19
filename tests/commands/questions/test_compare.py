import rerolltables as rt


def test_compare_gives_a_split_verdict(ok):
    assert (
        "Against d400(2x), d400(3x) hits more often than d420(2x) (56.89% to 56.60%) "
        "but earns less margin per attempt (50.1 to 52.1 points)."
    ) in ok("compare 'd400(3x) vs d400(2x)' 'd420(2x) vs d400(2x)'")


def test_compare_knows_an_exact_draw_and_names_the_best_of_several(ok):
    text = ok("compare 'd500(1x) vs d500' 'd500 vs d500(-1x)' 'd600(1x) vs d500'")
    assert "hits as often as d500(0x) vs d500(-1x) (66.57%) and earns the same margin" in text
    assert "Hits most often: d600(1x) vs d500(0x)." in text


def test_compare_as_a_table():
    table = rt.compare("d20 vs 11", "d20(1x) vs 11", tabletop=True)
    assert table[["matchup", "psuccess_diff"]].values.tolist() == [["d20(0x) vs 11", 0], ["d20(1x) vs 11", 0.25]]
