"""What the front ends offer besides the tables: questions about matchups, recipes, and publishing them."""
