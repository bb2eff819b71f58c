"""Writes an experiment out as a standalone program. It needs the plugins, so it is the worker's."""
