"""Writes an experiment as a program that runs without the tutor, or as a snippet of a few lines.

Start at `writer`, which writes both with the help of `reading`, `pipelines`, `objects`, `grids`,
`splits`, `running` and `verdicts`. `snippets` folds a sweep into a loop. `copying` brings in what
the code calls: `usual` asks a plugin for its usual spelling, `excerpts` finds a function's source,
and `beside` lists a plugin's files where that is not enough. `page` holds all that has been
written, and `expressions` wraps its lines. `helpers` holds the functions that programs are given.
"""
