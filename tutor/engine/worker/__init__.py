"""The worker process: the only place where plugins, scikit-learn and NLTK run."""
