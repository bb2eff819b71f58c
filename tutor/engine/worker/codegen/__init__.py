"""Writes an experiment as a program that runs without the tutor.

`writer` writes the program's `main`, with the help of `reading`, `splits`, `pipelines`, `objects`,
`grids` and `verdicts`. `copying` brings in the functions that `main` calls: `excerpts` finds their
source, and `beside` saves a plugin's files where that is not enough. `page` holds all that has been
written, and `helpers` holds the functions that the tutor gives to programs.
"""
