"""Sharing one machine: the queue for heavy work, and the limits on memory."""
