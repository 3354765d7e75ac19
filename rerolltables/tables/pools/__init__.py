"""The tables in which some dice of a sum are rerolled."""
