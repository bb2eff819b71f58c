"""Pipelines, token streams, evaluation, verdicts and the cache. Knows nothing of lessons."""
