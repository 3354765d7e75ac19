"""What goes out: files, grids, charts and pages."""
