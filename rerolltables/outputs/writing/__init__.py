"""The writers, and what they share.

`save.FORMATS` names each format's module. That module has `write(stream, path, output)`, which returns the number of
rows written.
"""
