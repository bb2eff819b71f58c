"""The lab: an experiment of the learner's own. It knows nothing of screens."""
