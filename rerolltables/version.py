"""The package's version, and that of the files it saves."""

VERSION = "3.0.0"

# Recorded in Parquet files, folders of parts and workbooks. Raise it only together with a migration and its test.
TABLE_FORMAT = 1

# Every generated file that has a common name says this, which is how `build` knows that it may replace it.
SIGNATURE = "Made by rerolltables"
