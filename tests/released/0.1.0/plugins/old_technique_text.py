import re

from tutor import Technique, hookimpl


def old_technique_text(text: str, most: int = 2) -> str:
    """Shorten long runs of one character: "sooooo" becomes "soo".

    This text is the step's help. The function is given one whole document.

    most: the longest run to leave
    """
    if most < 1:
        raise ValueError(f"most={most} would leave nothing. Use 1 or more.")
    return re.sub(r"(.)\1+", lambda run: run[0][:most], text)


@hookimpl
def register_techniques() -> list[Technique]:
    return [Technique(old_technique_text, "text", example="this is sooooo goooood")]
