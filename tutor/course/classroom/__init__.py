"""A class's progress, as its teacher sees it."""
