"""Plays a lesson in the real app, and draws one reveal as the README's picture.

    python tests/draw_reveal.py docs/reveal.png

It needs Pillow and the font DejaVu Sans Mono. Its progress and cache go in a temporary folder.
"""

import asyncio
import os
import sys
import tempfile

from PIL import Image, ImageDraw, ImageFont
from rich.terminal_theme import TerminalTheme

from support.play import learning
from tutor.course.pages import Asking
from tutor.engine.client.scheduler import Engine

LESSON = "3"
ANSWERS = "1", "1", "3", "1", "1"
"""The choice for each question, up to the one that is drawn."""
COLUMNS, ROWS = 126, 33
FONT_SIZE, CELL_WIDTH, CELL_HEIGHT, MARGIN = 22, 13, 26, 20
PAPER, INK, FAINT = (30, 33, 39), (220, 223, 228), (140, 146, 156)
RED, GREEN, YELLOW = (224, 108, 117), (126, 196, 126), (229, 192, 123)
BLUE, MAGENTA, CYAN = (108, 176, 245), (200, 130, 222), (86, 182, 194)
COLOURS = [FAINT, RED, GREEN, YELLOW, BLUE, MAGENTA, CYAN, INK]
THEME = TerminalTheme(PAPER, INK, COLOURS, COLOURS)


async def screen_at_the_reveal(engine):
    """Each row of the screen, as styled pieces of text."""
    async with learning(engine, LESSON, size=(COLUMNS, ROWS)) as player:
        for answer in ANSWERS:
            while not isinstance(player.page, Asking):
                await player.press("right")
            await player.press(answer, "2")
        await player.until(lambda: "CountVectorizer" in player.text, seconds=60)
        return player.app.screen._compositor.render_strips()


def font_of(style):
    face = ("Bold" if style.bold else "") + ("Oblique" if style.italic else "")
    return ImageFont.truetype(f"DejaVuSansMono{'-' if face else ''}{face}.ttf", FONT_SIZE)


def colour_of(style):
    if style.color and not style.color.is_default:
        return style.color.get_truecolor(THEME)
    return FAINT if style.dim else INK


def picture_of(rows):
    size = COLUMNS * CELL_WIDTH + 2 * MARGIN, ROWS * CELL_HEIGHT + 2 * MARGIN
    picture = Image.new("RGB", size, PAPER)
    draw = ImageDraw.Draw(picture)
    for y, row in enumerate(rows):
        cells = [(character, piece.style) for piece in row for character in piece.text]
        for x, (character, style) in enumerate(cells):
            place = MARGIN + x * CELL_WIDTH, MARGIN + y * CELL_HEIGHT
            if character != " ":
                draw.text(place, character, colour_of(style), font_of(style))
    return picture


def main(path):
    os.environ.update(TERM="xterm", LC_ALL="C.UTF-8")
    with tempfile.TemporaryDirectory() as folder:
        for name in ("CACHE", "CONFIG", "DATA"):
            os.environ[f"XDG_{name}_HOME"] = f"{folder}/{name}"
        with Engine() as engine:
            rows = asyncio.run(screen_at_the_reveal(engine))
    picture_of(rows).quantize().save(path, optimize=True)


if __name__ == "__main__":
    main(sys.argv[1])
