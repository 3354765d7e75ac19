"""Put the names that a form shows into a message: the labels of its fields, and the names of pasted lists."""

import re

from rerolltables.app.forms import Form

_PASTED_LISTS = {"pasted.tsv": "your pasted list", "pasted-2.tsv": "your second pasted list"}  # as lists.js names them


def in_form_words(message: str, form: Form | None) -> str:
    """An option, or a keyword that starts the message, becomes the label of its field."""
    labels = {**form.column_meanings, **{field.name: field.label for field in form.fields}} if form else {}
    for file, words in _PASTED_LISTS.items():
        message = re.sub(rf"(?m)^(Warning: )?{re.escape(file)}", rf"\1{words.capitalize()}", message)
        message = re.sub(rf"(?<!\S){re.escape(file)}", words, message)

    def label(option: re.Match[str]) -> str:
        name = option[1].replace("-", "_")
        return f"“{labels[name]}”" if name in labels else option[0]

    message = re.sub(r"--([a-z][a-z_-]*)", label, message)
    keyword, colon, rest = message.partition(": ")
    return f"{labels[keyword]}: {rest}" if colon and keyword in labels else message
