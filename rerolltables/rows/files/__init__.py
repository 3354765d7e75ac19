"""What the readers and the writers of files share."""
