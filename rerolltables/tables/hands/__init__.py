"""The table of rerolls that a player chooses."""
