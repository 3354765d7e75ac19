"""Draw a table and save the chart. matplotlib is optional, so it loads only here."""

import base64
import io
import os
from dataclasses import replace
from importlib import import_module
from os.path import expanduser
from pathlib import Path
from typing import TYPE_CHECKING

from rerolltables.errors import InputError, missing_extra, quoted
from rerolltables.outputs.charts.choosing import ChartOptions, ChartPlan, Shape, choose
from rerolltables.rows.files.atomic import check_writable, replacing
from rerolltables.rows.stream import Stream

if TYPE_CHECKING:
    from matplotlib.figure import Figure

CHART_FORMATS = ("png", "svg", "pdf")


def require_matplotlib() -> None:
    try:
        import_module("matplotlib")
    except ImportError:
        raise missing_extra("drawing", "matplotlib", "plot") from None


def draw(stream: Stream, chart_options: ChartOptions, target: str | os.PathLike[str] | None) -> "Figure":
    """Draw the table, and save the chart if there is a target."""
    path = None if target is None else Path(expanduser(target))
    if path:
        if path.suffix[1:].lower() not in CHART_FORMATS:
            raise InputError(f"a chart's name ends with .pdf, .png or .svg, and {quoted(path)} does not")
        check_writable(path, stream.origin.read_from)
    require_matplotlib()
    return save_chart(choose(stream, chart_options), path)


def save_chart(plan: ChartPlan, path: Path | None) -> "Figure":
    from rerolltables.outputs.charts import drawing

    if path is None:
        return drawing.render(plan, "file", None, "png")
    with replacing(path) as draft, draft.open("wb") as file:
        return drawing.render(plan, "file", file, path.suffix[1:].lower())


def data_url(plan: ChartPlan, shape: Shape) -> str:
    """The chart as a PNG in a data URL. It has no title or caption, because a page gives those as text."""
    from rerolltables.outputs.charts import drawing

    image = io.BytesIO()
    drawing.render(replace(plan, title="", caption=""), shape, image, "png", dpi=170)
    return f"data:image/png;base64,{base64.b64encode(image.getvalue()).decode()}"
