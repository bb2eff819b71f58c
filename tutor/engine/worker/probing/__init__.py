"""How a probe is called, and what it is given."""
