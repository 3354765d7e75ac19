"""Talking to the app that a test has started, as its pages do."""

import json
import re
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import psutil
from werkzeug.datastructures import FileStorage, MultiDict
from werkzeug.test import encode_multipart

# Minutes of work, and a small file, because hardly any row is kept. The first dice are quick, so progress starts
# at once.
LONG = {"table": "equivalence", "die": "1..30000", "where": "max_gap>99%", "format": "csv"}


def asked(fields, lists=0):
    """What a page would ask. With a `table`, the other fields are its values, unless they have their own place."""
    if "table" not in fields:
        return fields
    values = dict(fields)
    selection = {name: [values.pop(name)] for name in ("where", "sort", "columns") if name in values}
    selection |= {name: values.pop(name) for name in ("nearest", "vary") if name in values}
    if "dice_rules" in values:
        values["tabletop"] = values.pop("dice_rules") == "physical"
    output = {"decimals": values.pop("decimals", None), "decimalComma": values.pop("decimal_comma", False)}
    own = {name: values.pop(name) for name in ("table", "keep_going", "encoding") if name in values}
    rest = {name: values.pop(name) for name in ("format", "choices", "filter", "view", "sources") if name in values}
    question = {**own, "values": values, "selection": selection, "lists": [{}] * lists}
    return {"question": question, "sources": [{}] * lists, "output": output, **rest}


@contextmanager
def reply(app, path, fields=None, lists=(), headers=None):
    """The response, while its connection is open. With `fields` it is a POST. A list is a name and its bytes."""
    body, headers = None, dict(headers or {})
    if fields is not None:
        uploads = [("list", FileStorage(BytesIO(content), name)) for name, content in lists]
        boundary, body = encode_multipart(MultiDict([("asked", json.dumps(asked(fields, len(lists)))), *uploads]))
        headers["Content-Type"] = f"multipart/form-data; boundary={boundary}"
    with closing(HTTPConnection("127.0.0.1", app.port, timeout=120)) as connection:
        connection.request("GET" if fields is None else "POST", path, body, headers)
        with connection.getresponse() as response:
            yield response


def ask(app, path, fields=None, lists=(), headers=None):
    with reply(app, path, fields, lists, headers) as response:
        return response.status, response.read().decode()


def job(app, task, fields, lists=()):
    """The last event of each kind."""
    status, text = ask(app, f"/job/{task}", fields, lists)
    assert status == 200, text
    return {event["event"]: event for event in map(json.loads, text.splitlines())}


def file_from(app, task, fields, lists=()):
    events = job(app, task, fields, lists)
    assert "file" in events, events.get("mistake")
    with reply(app, events["file"]["address"]) as response:
        return response.read()


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() == 1
    except psutil.NoSuchProcess:
        return True


def busy_processes(app, folder):
    """The worker of each running job, which is in that job's folder, and its helpers."""
    workers = [one for one in app.process.children() if Path(one.cwd()).parent == folder]
    return [*workers, *(helper for worker in workers for helper in worker.children())]


def comparable(content):
    """A file's bytes or, for a workbook, its parts without the time, and the seal that covers it."""
    if not content.startswith(b"PK"):
        return content
    with ZipFile(BytesIO(content)) as book:
        names = (name for name in book.namelist() if name != "docProps/core.xml")
        return {name: re.sub(rb"seal-\w+", b"", book.read(name)) for name in names}


def settled(page):
    """Wait for the answer to what was last typed, and say whether it is shown, waiting, or a mistake."""
    return page.wait_for_selector("main[data-state]:not([data-state=working])").get_attribute("data-state")


def fill(page, **fields):
    for name, text in fields.items():
        page.fill(f"#form [name={name}]", text)
    return settled(page)


def download(page, text):
    with page.expect_download() as started:
        page.get_by_role("button", name=text, exact=True).click()
    return Path(started.value.path()).read_bytes()
