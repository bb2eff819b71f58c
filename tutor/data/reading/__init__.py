"""From a file to a corpus: its format, then its header, then its columns."""
