"""Chooses the notes that a page shows, and those that wait under its details."""

from collections.abc import Collection, Iterable

from msgspec.structs import replace

from tutor.course.pages import Reveal
from tutor.course.template import escape
from tutor.engine.model.notes import Note


class NoteChooser:
    """Shows a note only if it could change the conclusion, and on only one block of a lesson."""

    def __init__(self, already_read: Collection[str] = (), *, in_file: bool = True) -> None:
        """`already_read` holds the texts of notes that the learner has seen somewhere else.

        `in_file` says that the experiments are written in a lesson's file, and so have its fields.
        """
        self._in_file = in_file
        self._already_read = already_read
        self._block_of_topic: dict[str, str] = {}

    def divide(self, block: str, notes: Iterable[Note]) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The notes to show on this block, and the others. Asking again gives the same answer."""
        shown, others = [], []
        for note in notes:
            text = note.in_lesson if self._in_file and note.in_lesson else note.text
            is_news = note.matters and note.text not in self._already_read
            if is_news and self._block_of_topic.setdefault(note.topic, block) == block:
                shown.append(note.plain or text)
            else:
                others.append(text)
        return tuple(shown), tuple(others)

    def with_warnings(self, reveal: Reveal, notes: Iterable[Note]) -> Reveal:
        """If the experiment is not written in a lesson, every reason starts with the warnings.

        A lesson's author has seen them, and has written the reason with them in mind.
        """
        warnings = [note.text for note in notes if note.is_warning]
        if self._in_file or not warnings:
            return reveal
        paragraphs = [*(f"**Warning.** {escape(text)}" for text in warnings), reveal.explanation]
        return replace(
            reveal,
            explanation="\n\n".join(filter(None, paragraphs)),
            notes=tuple(text for text in reveal.notes if text not in warnings),
        )
