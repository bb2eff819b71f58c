from pathlib import Path

from tutor import Corpus, Dataset, hookimpl

from ._bundle import CC_BY, load

FILE = Path(__file__).parent / "_data" / "polarity.json.zst"


def polarity() -> Corpus:
    """2,000 long film reviews in lower case, labelled pos or neg.

    Version 2.0 of the polarity dataset: 1,000 reviews of each label, with a sentence on each line
    and spaces around the punctuation.
    """
    return load(FILE)


@hookimpl
def register_datasets() -> list[Dataset]:
    return [
        Dataset(
            polarity,
            authors="Bo Pang and Lillian Lee",
            citation=(
                "Bo Pang and Lillian Lee. A Sentimental Education: Sentiment Analysis Using "
                "Subjectivity Summarization Based on Minimum Cuts. Proceedings of the ACL, 2004."
            ),
            terms=CC_BY,
        )
    ]
