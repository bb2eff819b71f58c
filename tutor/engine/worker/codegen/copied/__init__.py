"""What is copied into a program: the source of functions, a plugin's files, and helpers."""
