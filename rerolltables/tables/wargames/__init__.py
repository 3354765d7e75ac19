"""The tables of wargames."""
