"""What a learner can and cannot see of the app's screen."""

from rich.cells import cell_len

from tutor.ui.app.widgets.controls import KeyBar, Scroller
from tutor.ui.app.widgets.text import Drawing
from tutor.ui.render.text import unstyled


def cut_off(app):
    """The lines that do not fit. The finished screen cannot show this: there they are cut."""
    lost = []
    # In a window that is too small, one message covers everything else.
    cover = app.screen.query_one("#too-small")
    for drawing in [cover] if cover.display else app.screen.query(Drawing):
        if not drawing.region:
            continue
        scrolls = any(isinstance(each, Scroller) for each in drawing.ancestors)
        shown = drawing.content_region.intersection(app.screen.region)
        width = drawing.size.width if scrolls else shown.width
        height = drawing.size.height if scrolls else shown.height
        for y, line in enumerate(drawing.lines):
            text = unstyled([line]).rstrip()
            if text and (y >= height or cell_len(text) > width):
                lost.append(text.strip())
    return lost


def keys_cut_off(app):
    """The footer's entries that run past the window's edge."""
    entries = app.screen.query_one(KeyBar).children
    return [each.description for each in entries if each.virtual_region.right + 2 > app.size.width]


def is_in_view(app, selector):
    """Whether the whole of a widget is on the screen, without scrolling."""
    widget = app.screen.query_one(selector)
    place = app.screen.find_widget(widget)
    return bool(place.region) and place.visible_region == place.region


def flowing(text):
    """The words of a screen in one line, without the boxes round them."""
    return " ".join(word for word in text.split() if word not in ("│", "▌"))
