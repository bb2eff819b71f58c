"""The worker's own machinery: its pipe, its child processes and what it remembers."""
