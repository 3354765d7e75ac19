"""A table laid out as a grid: the choice of layout, and the formatted grid that pivots, workbooks and handouts draw."""
