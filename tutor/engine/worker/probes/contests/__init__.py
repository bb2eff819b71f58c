"""The probes that choose among many pipelines: a ranking, and a search."""
