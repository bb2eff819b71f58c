"""The lab's screens, and its dialogue for plain mode."""
