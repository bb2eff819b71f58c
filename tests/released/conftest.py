# The packages that a release scaffolded hold tests of their own.
collect_ignore = ["0.1.0"]
