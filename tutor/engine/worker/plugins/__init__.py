"""Loads plugins, describes them, and joins the steps of a pipeline to their functions."""
