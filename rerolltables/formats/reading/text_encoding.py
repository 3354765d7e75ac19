"""Turn bytes into text."""

from rerolltables.errors import InputError, quoted

# In a short list, these are often mistaken for Windows-1252, which is far more common.
_RARE_ENCODINGS = ("mac-iceland", "mac-latin2", "mac-turkish")


def detect_encoding(data: bytes) -> str:
    import chardet

    eras = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC
    found = chardet.detect(data, encoding_era=eras, exclude_encodings=_RARE_ENCODINGS, max_bytes=len(data) + 1)
    if not found["encoding"]:
        raise _not_text("utf-8")
    return found["encoding"]


def decode(data: bytes, encoding: str | None = None) -> str:
    encoding = encoding or detect_encoding(data)
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise InputError(
            f"unknown encoding {quoted(encoding)}. Common ones are utf-8, utf-16, windows-1252 and mac-roman",
            keywords=["encoding"],
        ) from None
    except UnicodeError:
        raise _not_text(encoding) from None


def _not_text(encoding: str) -> InputError:
    return InputError(
        f"it is not in a format that can be read here, or its text is not all {encoding}. If you know its encoding, "
        "name it, as in --encoding windows-1252",
        keywords=["encoding"],
    )
