"""Command lines that paste into cmd, PowerShell and bash alike."""

import re
from collections.abc import Iterable

_BARE = re.compile(r"--?[a-z][a-z-]*|-\d+|-?[a-z_]+|[\w./+][\w./:=+#-]*", re.ASCII)


def command_line(words: Iterable[str]) -> str:
    """Join words, quoting those that need it.

    Only double quotes work in all three shells. PowerShell needs them around a comma, and a dot after a leading minus.
    """
    return " ".join(word if _BARE.fullmatch(word) else '"' + word.replace('"', "'") + '"' for word in words)
