"""The app's addresses. They are private: only the app's own pages may rely on them."""

import json
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import Any

from flask import Flask, Response, abort, request, send_file, send_from_directory
from werkzeug.exceptions import HTTPException

from rerolltables.app import guards, limits
from rerolltables.app.forms import address_of, declared, form_of
from rerolltables.app.jobs import Jobs, TooManyJobs
from rerolltables.outputs.web.links import FORMAT_NAMES
from rerolltables.outputs.web.render_html import render_html
from rerolltables.tables.declare.catalog import GAMES
from rerolltables.tables.kinds import KINDS
from rerolltables.version import SIGNATURE

IDENTITY = "/identity"  # answers with SIGNATURE, so that a second start can tell the app from another program

_PACKAGE = Path(str(files("rerolltables")))
# Stated here, because Python would ask the Windows registry, where other programs leave wrong types.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
# Whether each task is long work.
_TASKS = dict.fromkeys(("answer", "check", "arrive", "distribution", "open"), False)
_TASKS |= dict.fromkeys(("show", "download", "set", "calculator", "refresh"), True)


def create_app(port: int, jobs: Jobs) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_FORM_MEMORY_SIZE"] = limits.MAX_UPLOAD_MEGABYTES * 10**6  # a wide list has many roles
    app.before_request(lambda: guards.check_host(port))
    app.after_request(guards.add_headers)
    app.register_error_handler(HTTPException, _refusal)
    app.get("/")(_home)
    app.get("/table/<name>")(_table)
    # The scripts import each other by their paths in the package.
    app.get("/app/<any(scripts, styles):folder>/<name>", defaults={"owner": "app"})(_static_file)
    app.get("/outputs/web/<any(scripts, styles):folder>/<name>", defaults={"owner": "outputs/web"})(_static_file)
    app.get(IDENTITY)(lambda: SIGNATURE)

    @app.post("/job/<task>")
    def run_job(task: str) -> Response:
        """Reply with a line of JSON for each event of the job. Closing the connection stops it."""
        guards.check_site()
        uploads = request.files.getlist("list")
        if task not in _TASKS:
            abort(404)
        if len(uploads) > limits.MAX_LISTS:
            abort(413, f"A table takes at most {limits.MAX_LISTS} lists.")
        lists = [(upload.filename or "", upload.stream) for upload in uploads]
        try:
            job = jobs.start(task, _asked(), lists, is_long=_TASKS[task])
        except TooManyJobs as error:
            abort(429, str(error))
        response = Response(job.events(request.environ["waitress.client_disconnected"]), mimetype="text/plain")
        response.call_on_close(job.close)
        return response

    @app.get("/file/<token>")
    def fetch_file(token: str) -> Response:
        """A job's file can be fetched once, and is then removed."""
        guards.check_site()
        finished = jobs.take_file(token)
        if not finished:
            abort(404, "This download is no longer here. Ask for it again.")
        response = send_file(finished.path, "application/octet-stream", as_attachment=True, conditional=False)
        response.direct_passthrough = False  # so that the server says when it has been sent
        response.call_on_close(finished.folder.cleanup)
        return response

    return app


def _asked() -> dict[str, Any]:
    asked = None
    with suppress(ValueError, RecursionError):
        asked = json.loads(request.form.get("asked", "{}"))
    if not isinstance(asked, dict):
        abort(400, "What was asked is not an object of JSON.")
    return asked


def _home() -> str:
    games = {game: [KINDS[name] for name in names] for game, names in GAMES.items()}
    return _page("app_home.html", "What are the odds?", games=games, recipes=_recipe_titles(), address_of=address_of)


def _table(name: str) -> str:
    if name not in KINDS:
        abort(404, "There is no such table.")
    kind = KINDS[name]
    form = form_of(kind)
    texts = form.texts_at(request.args)
    return _page(
        "app_table.html",
        kind.title,
        kind=kind,
        form=form,
        texts=texts,
        formats=FORMAT_NAMES,
        declared=declared(kind, form),
    )


def _page(template: str, title: str, **values: Any) -> str:
    """A link from another site may fill in a form, but nothing is computed until the user asks."""
    waits = bool(request.query_string) and guards.is_from_another_site()
    return render_html(template, package="rerolltables.app", title=title, waits=waits, **values)


def _recipe_titles() -> Mapping[str, str]:
    """The title of each shipped recipe, with the standard set last. Loading a recipe in full would need NumPy."""
    recipes = Path(str(files("rerolltables.commands.recipes"))).glob("*.toml")
    titles = {path.stem: tomllib.loads(path.read_text(encoding="utf-8"))["title"] for path in recipes}
    return {name: titles[name] for name in sorted(titles, key=lambda name: (name == "standard", name))}


def _static_file(owner: str, folder: str, name: str) -> Response:
    return send_from_directory(_PACKAGE / owner / folder, name, mimetype=_MEDIA_TYPES.get(Path(name).suffix))


def _refusal(error: HTTPException) -> Response:
    return Response(error.description, error.code, mimetype="text/plain")
