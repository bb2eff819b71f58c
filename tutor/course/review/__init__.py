"""Looking back: what is due, new questions on it, and summaries of progress."""
