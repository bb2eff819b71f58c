"""A widget for each kind of page that a session can show."""
