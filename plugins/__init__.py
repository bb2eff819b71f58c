"""The built-in plugins. Each module whose name has no leading underscore is one plugin."""
