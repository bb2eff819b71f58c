from pathlib import Path

from tutor import Corpus, Dataset, hookimpl

from ._bundle import CC_BY, load

FILE = Path(__file__).parent / "_data" / "sentences.json.zst"


def sentences() -> Corpus:
    """10,662 one-line film reviews in lower case, labelled pos or neg.

    Version 1.0 of the sentence polarity dataset: 5,331 snippets of each label.
    """
    return load(FILE)


@hookimpl
def register_datasets() -> list[Dataset]:
    return [
        Dataset(
            sentences,
            authors="Bo Pang and Lillian Lee",
            citation=(
                "Bo Pang and Lillian Lee. Seeing Stars: Exploiting Class Relationships for "
                "Sentiment Categorization with Respect to Rating Scales. Proceedings of the ACL, "
                "2005."
            ),
            terms=CC_BY,
        )
    ]
