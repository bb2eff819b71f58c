"""Lessons, sessions, grading, progress and review. Knows nothing of screens."""
