"""Writes an experiment as a program that runs without the tutor.

Start at `writer`, which writes the program's `main` with the help of `reading`, `splits`,
`pipelines`, `objects`, `grids` and `verdicts`. `copying` brings in what `main` calls: `usual` asks
a plugin for its usual spelling, `excerpts` finds a function's source, and `beside` lists a plugin's
files where that is not enough. `page` holds all that has been written, and `expressions` wraps its
lines. `helpers` holds the functions that the tutor gives to programs.
"""
