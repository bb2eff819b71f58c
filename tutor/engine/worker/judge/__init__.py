"""The judge: a process apart from the worker, which runs a learner's code and has no cache."""
