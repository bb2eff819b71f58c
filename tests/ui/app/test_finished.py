import pytest

from tutor.course.pages import Finished
from tutor.ui.app.views.reading import FinishedView
from tutor.ui.render.text import unstyled


@pytest.mark.parametrize("height", [7, 12, 21, 60])
@pytest.mark.parametrize("count", range(11))
def test_the_last_page_fits_and_accounts_for_every_surprise(count, height):
    surprises = (("Which scores higher? " * 5, "You said A. It is B."),) * count
    page = Finished(title="Stems", summary="Some held.", marks={}, surprises=surprises)
    lines = FinishedView(page).layout(76, height).lines
    text = unstyled(lines)
    shown = text.count("You said A.")
    assert len(lines) <= height
    assert ("recap" in text) == (shown < count)
    assert (f"and {count - shown} more" in text) == (0 < shown < count)
    assert shown == count or len(lines) + 4 > height - 2
