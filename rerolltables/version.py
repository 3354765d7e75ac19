"""The package's version, and that of the files it saves."""

VERSION = "1.0.0"

# Recorded in Parquet files, folders of parts and workbooks. Raise it only together with a migration and its test.
TABLE_FORMAT = 1
