from rerolltables.rows.workers import machine


def test_the_workers_are_the_cores_that_the_process_may_use(monkeypatch):
    monkeypatch.setattr("pyarrow.cpu_count", lambda: 5)
    assert (machine.count_workers(None), machine.count_workers(3)) == (5, 3)
