"""The tables of one die a side, as in the MUD COGG."""
