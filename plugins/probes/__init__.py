"""Measurements and pictures that serve one topic."""
