"""Exercises: checking a learner's code, and running it as a step."""
