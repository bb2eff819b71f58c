"""Figures and prose as lines of text, for the app, plain mode and the commands."""
