"""Writes an experiment as a program that runs without the tutor, or as a snippet of a few lines.

Start at `writer`, which writes both with the help of `reading`, `pipelines`, `objects`, `grids`,
`splits`, `running` and `verdicts`. `snippets` folds a sweep into a loop, and adds the `measures`
that a question asked for. `copying` brings in what the code calls: a plugin's `usual` spelling, or
what is in `copied`. `page` holds all that has been written, and `expressions` wraps its lines.
"""
