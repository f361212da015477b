"""Answer a request with an analysis: fill in its call, run it, and tell what it finds."""
