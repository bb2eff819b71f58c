"""Where a note or an error names an option of the commands, the lab names its own key or word."""

import re

from tutor.errors import Setting, TutorError, Wording, as_option

_INSTEAD_OF = {
    "text_column": "In the file's preview, the keys t and a choose the text.",
    "label_column": "In the file's preview, the key l chooses the labels.",
    "group_column": "In the file's preview, the key g chooses the groups.",
    "table": "In the file's preview, the key s chooses a table.",
    "encoding": "In the file's preview, the key e names another encoding.",
    "test_data": "A fixed test set is one of the choices under Split.",
    "duplicates": "To use them all, set Duplicates to keep.",
}
_ON_THE_BENCH = {"classes": "the key g on the lab's bench"}
_LAST_OPTION = re.compile(
    r"(?P<facts>.*\. )(?P<lead>(?:(?!\. ).)*)(?<= )"
    rf"(?P<option>{'|'.join(map(as_option, _INSTEAD_OF))})\b(?P<rest>.*)"
)
"""A note that names an option does so in its last sentence. An added dataset keeps its notes as
plain text, so the option must be found in the words."""


def note_for_app(note: str) -> str:
    found = _LAST_OPTION.fullmatch(note)
    if not found:
        return note
    advice = {as_option(name): text for name, text in _INSTEAD_OF.items()}
    return found["facts"] + advice[found["option"]]


def note_for_plain(note: str) -> str:
    found = _LAST_OPTION.fullmatch(note)
    if not found:
        return note
    return found["facts"] + found["lead"] + found["option"].removeprefix("--") + found["rest"]


def error_for_app(error: TutorError) -> str:
    """A key takes no value, so a fix that gives one is replaced by a sentence about the key."""
    names = [part.name for part in error.fix if isinstance(part, Setting)]
    if all(name in _ON_THE_BENCH for name in names):
        return error.message(lambda name: _ON_THE_BENCH[name])
    # A file to label has a preview of its own, with the same keys.
    own_names = (name.removeprefix("new_") for name in names)
    keys = dict.fromkeys(_INSTEAD_OF[name] for name in own_names if name in _INSTEAD_OF)
    if not keys:
        return str(error)
    # A cause that ends in a colon leads into the fix that is left out here.
    return " ".join([re.sub(":$", ".", error.cause), *keys])


def error_for_plain(error: TutorError) -> str:
    return error.message(_as_plain_command)


def _as_plain_command(name: str) -> str:
    """The plain lab's commands are the options without their dashes. It has none for a new file."""
    if name.startswith("new_"):
        return f"text-tutor label {as_option(name)}"
    return as_option(name).removeprefix("--")


IN_APP = Wording(note_for_app, error_for_app)
IN_PLAIN = Wording(note_for_plain, error_for_plain)
