"""Steps that make a matrix, or change one."""
