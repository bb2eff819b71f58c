"""The engine as the faces use it: jobs go in, and results come from the cache or a worker."""
