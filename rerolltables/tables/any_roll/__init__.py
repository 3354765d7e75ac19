"""The tables that take any roll that a player can type."""
