"""Users' files of documents: reading them, and keeping them under a name."""
