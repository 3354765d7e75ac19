from contextlib import nullcontext

import rerolltables as rt


def test_the_bar_moves_within_one_slow_block(monkeypatch):
    reports = []
    monkeypatch.setattr("rerolltables.rows.stream.progress_bar", lambda *_: nullcontext(reports.append))
    assert len(rt.pool()) == sum(reports) and max(reports) < 10
