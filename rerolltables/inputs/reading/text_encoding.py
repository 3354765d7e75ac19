"""Turn bytes into text. Unless the user names the encoding, chardet decides it."""

import io
import re
from functools import partial
from typing import BinaryIO

from rerolltables.errors import InputError, quoted

# A short list in Windows-1252, which is far more common, is often mistaken for one of these.
_RARE_ENCODINGS = ("mac-iceland", "mac-latin2", "mac-turkish", "windows-1257")
_NOT_TEXT = (
    "it is not in a format that can be read here, or its text is not all {}. If you know its encoding, such as "
    "windows-1252, name it with --encoding"
)


def detect_encoding(file: BinaryIO) -> str:
    """chardet judges by the start of what it is given, so it is given the text from the first line with an accent."""
    import chardet

    pieces = iter(partial(file.read, 2**18), b"")
    piece = next((piece for piece in pieces if not piece.isascii() or b"\0" in piece), b"")
    sample = re.sub(rb"\A[\x01-\x7f]*\n", b"", piece) + next(pieces, b"")
    eras = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC
    if encoding := chardet.detect(sample, encoding_era=eras, exclude_encodings=_RARE_ENCODINGS)["encoding"]:
        return encoding
    raise InputError(_NOT_TEXT.format("utf-8"), keywords=["encoding"])


def decode(data: bytes, encoding: str | None = None) -> str:
    encoding = encoding or detect_encoding(io.BytesIO(data))
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        message = f"unknown encoding {quoted(encoding)}. Common ones are utf-8, utf-16, windows-1252 and mac-roman"
        raise InputError(message, keywords=["encoding"]) from None
    except UnicodeError:
        raise InputError(_NOT_TEXT.format(encoding), keywords=["encoding"]) from None
