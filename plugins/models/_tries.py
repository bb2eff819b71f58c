"""What a search should try with several of the models."""

from tutor import TrainingText

UNEVEN = 1.5


def balancing(data: TrainingText) -> list[dict[str, object]]:
    """Weights for the classes can help only if their sizes differ."""
    is_uneven = max(data.class_sizes) >= UNEVEN * min(data.class_sizes)
    return [{"class_weight": "balanced"}] if is_uneven else []
