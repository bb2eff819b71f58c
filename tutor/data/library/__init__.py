"""The datasets that a learner or a teacher has added."""
