"""Steps that work on text, tokens and words."""
