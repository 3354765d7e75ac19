"""The real server, asked as its pages ask it: files, guards, limits and stopping."""

import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import psutil
import pytest

from rerolltables.app import limits
from rerolltables.commands.recipes.load_recipe import shipped_names
from rerolltables.outputs.writing.save import FORMATS
from scripts.running_app import running_app
from tests.app.client import LONG, ask, busy_processes, comparable, file_from, has_ended, job, reply
from tests.helpers import posix_only, wait_until

SMALL = {"table": "check", "roll": "d20+7", "rerolls": "0, 1", "target": "18"}


def wait_for_progress(response):
    while not json.loads(response.readline()).get("share"):
        pass


@pytest.mark.parametrize("ending", FORMATS)
def test_every_format_is_the_commands_file(app, ok, ending):
    fields = SMALL | {"sort": "-psuccess", "where": "psuccess>10%", "decimals": "3", "decimal_comma": "yes"}
    command = job(app, "check", fields)["summary"]["command"]
    assert command.endswith('--where "psuccess>10%" --sort -psuccess --decimals 3 --decimal-comma')
    ok(f"{command.removeprefix('rerolltables')} -o check.{ending}")
    ours = file_from(app, "download", fields | {"format": ending})
    assert comparable(ours) == comparable(Path(f"check.{ending}").read_bytes())


def test_a_d20_is_physical_unless_cogg_is_chosen(app):
    fields = {"table": "opposed", "offense_die": "20", "defense_die": "20", "columns": "psuccess", "format": "csv"}
    fields |= {"offense_rerolls": "0", "defense_rerolls": "0"}
    assert file_from(app, "download", fields) == b"psuccess\n0.475000\n"  # 190 of 400
    assert file_from(app, "download", fields | {"dice_rules": "cogg"}) == b"psuccess\n0.476190\n"  # 210 of 441


def test_a_set_is_one_download_with_its_handout(app, ok):
    ok("build pbta")
    with ZipFile(BytesIO(file_from(app, "set", {"recipe": "pbta"}))) as archive:
        files = {Path(name).name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}
    assert {name: comparable(content) for name, content in files.items()} == {
        path.name: comparable(path.read_bytes()) for path in Path("pbta").iterdir()
    }
    assert "handout.html" in files
    home = ask(app, "/")[1]
    assert all(f'value="{name}"' in home for name in shipped_names())
    assert "xl/worksheets/sheet1.xml" in comparable(file_from(app, "calculator", {}))


def test_a_file_is_fetched_once_and_nothing_is_left(app, app_folder):
    address = job(app, "download", {"table": "faces", "format": "csv"})["file"]["address"]
    assert ask(app, address)[0] == 200 and ask(app, address)[0] == 404
    assert "table" in job(app, "check", {"table": "check"}, [("mine.csv", b"roll,target\nd6,4\n")])
    wait_until(lambda: not list(app_folder.iterdir()))


def test_it_listens_on_loopback_only_and_sends_a_strict_policy(app):
    listening = [one.laddr for one in app.process.net_connections() if one.status == psutil.CONN_LISTEN]
    assert listening == [("127.0.0.1", app.port)]
    with reply(app, "/table/check") as response:
        policy = response.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy and "frame-ancestors 'none'" in policy


@pytest.mark.parametrize("host", ["dice.example", "dice.example:{port}", "127.0.0.1", "127.0.0.1:1"])
def test_a_wrong_host_is_refused(app, host):
    for path, fields in ("/", None), ("/app/scripts/home.js", None), ("/job/check", SMALL):
        status, text = ask(app, path, fields, headers={"Host": host.format(port=app.port)})
        assert status == 403 and "Host is not this app's own" in text
    assert ask(app, "/", headers={"Host": f"localhost:{app.port}"})[0] == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://dice.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_work_for_another_site_is_refused(app, headers):
    for path, fields in ("/job/check", SMALL), ("/file/any", None):
        status, text = ask(app, path, fields, headers=headers)
        assert status == 403 and "Another site" in text
    assert 'data-waits="yes"' in ask(app, "/table/check?roll=d6", headers=headers)[1]
    assert 'data-waits=""' in ask(app, "/table/check", headers=headers)[1]


def test_no_field_names_a_file_or_a_cluster(app, app_folder):
    mine = Path("mine.csv").resolve()
    mine.write_text("roll,target,note\nd6,4,private\n")
    Path("mine.toml").write_text('format_version = 1\n[[table]]\ntable = "faces"\n')
    for name in "rows_from", "output", "scheduler", "jobs":
        assert job(app, "check", SMALL | {name: str(mine)}).keys() - {"progress"} == {"mistake", "done"}
    assert "unknown recipe" in job(app, "set", {"recipe": str(Path("mine.toml").resolve())})["mistake"]["message"]
    assert "unknown format" in job(app, "download", SMALL | {"format": "csv/../x.csv"})["mistake"]["message"]
    upload = [(str(mine), b"roll,target\nd8,4\n")]
    assert "private" not in json.dumps(job(app, "check", {"table": "check"}, upload)) and "private" in mine.read_text()
    on_a_sheet = SMALL | {"sources": [{"sheet": "a/b"}]}
    assert "not the name of a sheet" in job(app, "check", on_a_sheet, upload)["mistake"]["message"]
    for path in "/app/scripts/../routes.py", "/app/routes.py", "/outputs/web/scripts/../render_html.py":
        assert ask(app, path)[0] == 404


def test_a_billion_rows_are_refused_with_the_cause(app):
    fields = {"table": "opposed", "offense_die": "1..3000", "defense_die": "1..3000", "format": "parquet"}
    for task in "check", "show", "download":
        events = job(app, task, fields)
        assert "1,089,000,000 rows, and the app makes at most 200,000,000" in events["mistake"]["message"]
        assert "file" not in events


def test_an_oversized_upload_is_refused_before_it_is_sent(app):
    with closing(HTTPConnection("127.0.0.1", app.port, timeout=60)) as connection:
        connection.request("POST", "/job/check", headers={"Content-Length": str(10**9)})
        response = connection.getresponse()
        assert response.status == 413 and b"Too Large" in response.read()
    assert ask(app, "/job/check", SMALL, [("a.csv", b"x")] * 3) == (413, "A table takes at most 2 lists.")


def test_long_jobs_are_limited_leave_the_app_answering_and_stop_when_their_connections_close(app, app_folder):
    with ExitStack() as stack:
        for _ in range(limits.MAX_LONG_JOBS):
            response = stack.enter_context(reply(app, "/job/download", LONG))
        status, text = ask(app, "/job/download", LONG)
        assert status == 429 and "3 long jobs are running already" in text
        assert job(app, "check", SMALL)["table"]["data"]["length"] == 2
        wait_for_progress(response)
        working = busy_processes(app, app_folder)
        assert len(working) >= limits.MAX_LONG_JOBS
    wait_until(lambda: all(map(has_ended, working)) and not list(app_folder.iterdir()))


def test_a_crash_in_one_job_leaves_the_app_serving(app, app_folder):
    with reply(app, "/job/download", LONG) as response:
        wait_for_progress(response)
        for process in busy_processes(app, app_folder):
            process.kill()
        assert b"stopped unexpectedly" in response.read()
    assert job(app, "check", SMALL)["table"]["data"]["length"] == 2
    wait_until(lambda: not list(app_folder.iterdir()))
    idle = app.process.children()
    for worker in idle:
        worker.kill()
    wait_until(lambda: all(map(has_ended, idle)))
    assert job(app, "check", SMALL)["table"]["data"]["length"] == 2


@posix_only
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_no_worker_outlives_the_server(tmp_path, stop):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # in a background job, the app would inherit it as ignored
    with running_app(os.environ | {"TMPDIR": str(tmp_path)}) as app, reply(app, "/job/download", LONG) as response:
        wait_for_progress(response)
        family = app.process.children(recursive=True)
        app.process.send_signal(getattr(signal, stop))
        wait_until(lambda: all(map(has_ended, [*family, app.process])))
    assert stop == "SIGKILL" or not list(tmp_path.iterdir())


def test_a_second_start_opens_the_first_and_a_taken_port_is_explained(app, ok, refused, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    assert ok(f"app --port {app.port}") == f"The app is already running at {app.address}\n"
    wait_until(lambda: opened == [app.address])
    with socket.socket() as other_program:
        other_program.bind(("127.0.0.1", 0))
        assert "To choose another, give --port" in refused(f"app --port {other_program.getsockname()[1]} --no-browser")


def test_no_other_command_imports_the_app_and_its_server_loads_no_numpy():
    def loaded(code):
        done = subprocess.run([sys.executable, "-c", f"import sys; {code}; print(*sys.modules)"], capture_output=True)
        assert done.returncode == 0, done.stderr
        return set(done.stdout.decode().split())

    assert not loaded("import rerolltables.cli") & {"rerolltables.app", "flask", "waitress", "jinja2"}
    assert not loaded("import rerolltables.app.serving, rerolltables.app.routes") & {"numpy", "pyarrow"}
