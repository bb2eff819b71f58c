"""The Textual widgets that put a view's lines on the screen."""
