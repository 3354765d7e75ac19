"""Opening a saved table: telling which table it is, and giving its cells their types."""
