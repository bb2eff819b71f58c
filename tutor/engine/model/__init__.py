"""Pipelines, experiments, results and figures, as plain data."""
