from pathlib import Path

import pandas as pd

import rerolltables as rt


def test_markdown_is_for_people_and_escapes_their_text():
    rows = pd.DataFrame({"offense_die": [20], "offense_rerolls": 1, "target": 15, "note": "a|b <i>*c*\nd_e"})
    rt.write(rt.target(rows_from=rows, tabletop=True), "t.md", columns="offense_die,offense_rerolls,psuccess,note")
    assert Path("t.md").read_text().splitlines() == [
        "| offense_die | offense_rerolls | psuccess | note |",
        "| ---: | ---: | ---: | --- |",
        r"| d20 | 1x | 51.00% | a\|b &lt;i&gt;\*c\* d_e |",
        "",
        "A reroll means rolling the die again, every time, and keeping the better roll. "
        "Rules: faces start at 1, ties win, standard percentiles.",
    ]
