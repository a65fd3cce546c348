"""Statistics that link language to structure."""
