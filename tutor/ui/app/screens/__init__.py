"""The app's screens, one a file. Each is a `Frame`."""
