"""Turn bytes into text. Unless the user names the encoding, chardet decides it."""

from rerolltables.errors import InputError, Remedy, quoted

MAX_BYTES = 2**24  # how much of a file decides its encoding

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
# With more code pages, a short list in Windows-1252 is often mistaken for one of them.
_WINDOWS = ("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp932", "cp949", "gb18030", "big5")


def detect_encoding(data: bytes) -> str:
    import chardet

    if encoding := chardet.detect(data, max_bytes=MAX_BYTES, include_encodings=_UNICODE + _WINDOWS)["encoding"]:
        return encoding
    raise _not_text("utf-8")


def decode(data: bytes, encoding: str | None = None) -> str:
    encoding = encoding or detect_encoding(data)
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        message = f"unknown encoding {quoted(encoding)}. Common ones are utf-8, utf-16, windows-1252 and mac-roman"
        raise InputError(message, keywords=["encoding"]) from None
    except UnicodeError:
        raise _not_text(encoding) from None


def _not_text(encoding: str) -> InputError:
    return InputError(
        f"it is not in a format that can be read here, or its text is not all {encoding}",
        keywords=["encoding"],
        remedies=[Remedy("If you know its encoding", "encoding", "windows-1252")],
    )
