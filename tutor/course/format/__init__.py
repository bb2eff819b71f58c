"""Lesson files: finding them, reading them, and what they may say and use."""
