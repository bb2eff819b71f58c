"""The course as a line-by-line dialogue, with no escape codes: for screen readers and pipes."""
