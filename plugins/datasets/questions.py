from pathlib import Path

from tutor import Corpus, Dataset, hookimpl

from ._bundle import load

FILE = Path(__file__).parent / "_data" / "questions.json.zst"


def questions() -> Corpus:
    """5,952 questions, labelled by the kind of answer they ask for.

    The six labels are abbreviation, description, entity, human, location and number. The original
    training questions come first, then the 500 test questions.
    """
    return load(FILE)


@hookimpl
def register_datasets() -> list[Dataset]:
    return [
        Dataset(
            questions,
            authors="Xin Li and Dan Roth",
            citation=(
                "Xin Li and Dan Roth. Learning Question Classifiers. Proceedings of COLING, 2002."
            ),
            terms="None stated.",
        )
    ]
