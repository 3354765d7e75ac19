"""What a table is declared with: axes, columns and `Kind`. This folder loads no large library."""
