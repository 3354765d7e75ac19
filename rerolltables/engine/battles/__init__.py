"""Two armies whose losses take dice away, and which fight until one is gone."""
