"""Whether messages are read at a command line or in the app's form, where the way to mend a mistake differs."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

COLUMN_MENU = "the menu over its column"  # what the form has in place of --use

_is_form: ContextVar[bool] = ContextVar("is_form", default=False)


def is_form() -> bool:
    return _is_form.get()


def worded(text: str, *, for_form: str) -> str:
    """The wording for this reader. Either may name an option, which the app replaces by the label of its field."""
    return for_form if is_form() else text


@contextmanager
def addressing_form() -> Iterator[None]:
    """Word the messages made inside for the app's form."""
    token = _is_form.set(True)
    try:
        yield
    finally:
        _is_form.reset(token)
