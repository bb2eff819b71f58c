"""The bundled corpora."""
