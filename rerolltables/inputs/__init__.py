"""What comes in: a request, the user's lists, and saved tables."""
