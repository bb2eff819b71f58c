"""From documents to a matrix: token streams, techniques and counting."""
