"""From a matrix to a verdict: splits, models, scores and intervals."""
