"""What the faces show of an exercise."""
