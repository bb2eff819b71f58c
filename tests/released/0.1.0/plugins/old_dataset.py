from itertools import product

from tutor import Corpus, Dataset, hookimpl

SUBJECTS = ("The soup", "the service", "Our table", "the soup", "The bread")
OPINIONS = {"was lovely": "pos", "was superb": "pos", "was awful": "neg", "was not good": "neg"}


def old_dataset() -> Corpus:
    """Twenty made-up remarks on a meal, labelled pos or neg.

    This text is the dataset's help. To read a file, name it in a module-level Path, such as
    FILE = Path(__file__).parent / "data.csv", so that an edit to it is noticed.
    """
    rows = list(product(SUBJECTS, OPINIONS))
    return Corpus(
        texts=[f"{subject} {opinion}" for subject, opinion in rows],
        labels=[OPINIONS[opinion] for _, opinion in rows],
    )


@hookimpl
def register_datasets() -> list[Dataset]:
    return [Dataset(old_dataset, authors="", citation="", terms="")]
