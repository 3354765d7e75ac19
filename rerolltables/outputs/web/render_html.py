"""Render an HTML page from a Jinja2 template. Every value is escaped, so a user's text stays text."""

import base64
import hashlib
import re
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from rerolltables.outputs.colours import COLOURS
from rerolltables.version import SIGNATURE

_WEB = "rerolltables.outputs.web"
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w.]+)";\n', re.MULTILINE)


def render_html(template: str, *, title: str, links_to_index: bool = False, package: str = _WEB, **values: Any) -> str:
    """Fill in a file of the package's `templates`. Each extends this one's base.html."""
    return _environment(package).get_template(template).render(title=title, links_to_index=links_to_index, **values)


def _inline(path: str) -> Markup:
    """The text of one of our own scripts or style sheets, unescaped, so that a page needs no other file."""
    return Markup(files(_WEB).joinpath(path).read_text(encoding="utf-8"))


def _joined_modules(entry: str) -> Markup:
    """One of our JavaScript modules, after all those that it imports, as a single module."""
    sources: dict[str, str] = {}

    def add(name: str) -> None:
        source = str(_inline(f"scripts/{name}"))
        for imported in _IMPORT.findall(source):
            if imported not in sources:
                add(imported)
        sources[name] = _IMPORT.sub("", source)

    add(entry)
    return Markup("\n".join(sources.values()))


def _script_hash(script: str) -> str:
    """The hash by which a Content-Security-Policy allows an inline script."""
    return "sha256-" + base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


@cache
def _environment(package: str) -> Environment:
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader(_WEB)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(inline=_inline, joined_modules=_joined_modules, script_hash=_script_hash)
    environment.globals.update(signature=SIGNATURE, colours=" ".join(COLOURS))
    return environment
