"""The rules in force, in words, so that nobody gets the MUD's dice unawares."""

from collections.abc import Collection, Mapping
from typing import Any

from rerolltables.errors import listed


def describe_rules(values: Mapping[str, Collection[Any]], percentiles: str | None) -> str:
    """From the values of `low_face` and `ties`. Empty for a table that has neither."""
    low_face, ties = (sorted(values.get(name, ())) for name in ("low_face", "ties"))
    parts = [f"faces start at {listed(low_face, 'or')}"] if low_face else []
    parts += [f"ties {listed(ties, 'or')}"] if ties else []
    parts += [f"{percentiles} percentiles"] if percentiles else []
    cogg = " (COGG's dice; --tabletop gives physical ones)" if low_face == [0] and ties else ""
    return f"Rules: {', '.join(parts)}{cogg}." if parts else ""
