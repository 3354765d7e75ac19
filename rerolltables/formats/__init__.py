"""One file for each format, reading or writing. A writer has `write(stream, path, look)`, and may have `check`."""
