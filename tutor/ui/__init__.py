"""The Textual app and the plain mode."""
