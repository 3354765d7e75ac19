"""Two fighters with hit points, who strike at each other until one drops."""
