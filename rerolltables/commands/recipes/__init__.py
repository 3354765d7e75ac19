"""Recipes: TOML files that name tables, grids and charts. The shipped ones are in this folder."""
