"""The mathematics: arrays in, arrays out. It imports NumPy, the standard library and itself only."""
