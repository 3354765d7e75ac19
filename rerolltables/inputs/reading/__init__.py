"""From a file, as somebody saved it, to cells under a header. What the cells mean is decided elsewhere."""
