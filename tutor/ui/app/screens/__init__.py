"""The screens outside the lab. Each is a `BaseScreen`."""
