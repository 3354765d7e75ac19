"""Running work on threads or helper processes, and showing its progress."""
