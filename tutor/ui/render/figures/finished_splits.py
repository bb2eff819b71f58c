"""The scores of the splits that have finished, while the rest of a run goes on."""

from collections.abc import Sequence

from tutor.engine.model.records import SplitScore
from tutor.ui.render.text import Line, Span, cells, clip, clip_line, pad, shown

MOST_ARMS = 6
SHORTEST_TITLE = 12
_CELLS_A_SCORE = len(" 0.000")


def split_lines(splits: Sequence[SplitScore], width: int) -> list[Line]:
    """A row for each of the latest arms."""
    arms = list(dict.fromkeys(each.arm for each in splits))[-MOST_ARMS:]
    if not arms:
        return []
    room = min(max(cells(shown(arm)) for arm in arms), width // 2)
    rows = [_row(pad(shown(arm), room), _scores_of(arm, splits), width) for arm in arms]
    return [clip_line([Span("Scores on the splits so far", "faint")], width), *rows]


def latest_splits(splits: Sequence[SplitScore], width: int) -> Line:
    """The row of the arm whose split finished last."""
    if not splits or width <= 0:
        return []
    scores = _scores_of(splits[-1].arm, splits)
    room = max(SHORTEST_TITLE, width - 1 - _CELLS_A_SCORE * len(scores))
    return _row(clip(shown(splits[-1].arm), room), scores, width)


def split_in_words(split: SplitScore) -> str:
    return f"{split.arm} scores {split.score:.3f} on split {split.number}."


def _scores_of(arm: str, splits: Sequence[SplitScore]) -> list[float]:
    return [each.score for each in splits if each.arm == arm]


def _row(title: str, scores: list[float], width: int) -> Line:
    """If the scores do not all fit, it has the latest."""
    count = max(1, (width - cells(title) - 1) // _CELLS_A_SCORE)
    figures = " ".join(f"{score:.3f}" for score in scores[-count:])
    return clip_line([Span(f"{title}  "), Span(figures, "strong")], width)
