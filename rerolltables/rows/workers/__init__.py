"""Running work on threads, helper processes or a cluster, and showing its progress."""
