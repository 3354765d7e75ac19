"""Several rolls that share a stock of rerolls."""
