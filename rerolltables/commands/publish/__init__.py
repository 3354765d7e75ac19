"""What `build` writes: a recipe's tables, and the index, handout, calculator, README and data package."""
