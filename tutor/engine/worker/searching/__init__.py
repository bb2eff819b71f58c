"""The search for the best pipeline. It is given the training part, and nothing else."""
