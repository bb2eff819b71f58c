"""Playing a lesson: one session, from its first page to its last."""
