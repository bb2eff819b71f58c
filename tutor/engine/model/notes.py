"""A remark that comes with a result."""

from msgspec import Struct


class Note(Struct, frozen=True, omit_defaults=True):
    topic: str
    """What it is about. Two notes that differ only in their figures have the same topic."""
    text: str
    """The exact wording, which the commands print and export."""
    matters: bool = False
    """Whether it could change the conclusion that a reader draws from this result."""
    plain: str = ""
    """The wording for a learner, if `text` is too technical for a reveal."""
    in_lesson: str = ""
    """`text` with the fields of a lesson, if it names an option of the commands."""
    is_warning: bool = False
    """Whether it says that a vectorizer cannot read much of the data. No figure shows that."""


def printing_topic(plugin: str) -> str:
    """The topic of the note that says that this plugin printed something."""
    return f"printing by {plugin}"
