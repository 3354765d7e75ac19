"""The tables of d20 games."""
