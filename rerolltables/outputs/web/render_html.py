"""Render an HTML page from a Jinja2 template. Every value is escaped, so a user's text stays text."""

import base64
import hashlib
import re
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from rerolltables.outputs.colours import COLOURS
from rerolltables.version import SIGNATURE

_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w.]+)";\n', re.MULTILINE)


def render_html(template: str, *, title: str, links_to_index: bool = False, **values: Any) -> str:
    """Fill in a file of `web/templates`. Each extends base.html, which shows the title and the link to index.html."""
    return _ENVIRONMENT.get_template(template).render(title=title, links_to_index=links_to_index, **values)


def _inline(path: str) -> Markup:
    """The text of one of our own scripts or style sheets, unescaped, so that a page needs no other file."""
    return Markup(files("rerolltables.outputs.web").joinpath(path).read_text(encoding="utf-8"))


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


_ENVIRONMENT = Environment(
    loader=PackageLoader("rerolltables.outputs.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_ENVIRONMENT.globals.update(
    inline=_inline,
    joined_modules=_joined_modules,
    script_hash=_script_hash,
    signature=SIGNATURE,
    colours=" ".join(COLOURS),
)
