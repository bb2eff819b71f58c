"""Shorter forms for the snippet of a question. Each suits only some experiments."""
