"""For contributors: scaffolds for plugins and lessons, and the conformance kit."""
