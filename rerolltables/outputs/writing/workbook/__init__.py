"""Write a workbook. `write_xlsx` puts it together, and each sheet has a module named like `grid_sheet`."""
