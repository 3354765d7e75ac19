"""A user's own lists: from the cells of a sheet to rows of axis values."""
