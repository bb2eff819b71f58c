"""Finding and reading data."""
