"""Charts, on matplotlib, which is optional."""
