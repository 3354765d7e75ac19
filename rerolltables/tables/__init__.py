"""How a table is declared, in `declare/`, and then a folder of tables for each kind of game."""
