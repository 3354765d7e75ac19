"""Questions about single matchups: `calc`, `compare` and `similar`."""
