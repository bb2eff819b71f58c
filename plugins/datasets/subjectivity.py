from pathlib import Path

from tutor import Corpus, Dataset, hookimpl

from ._bundle import CC_BY, load

FILE = Path(__file__).parent / "_data" / "subjectivity.json.zst"


def subjectivity() -> Corpus:
    """10,000 sentences about films in lower case, objective or subjective.

    Half come from plot summaries and count as objective. Half come from reviews and count as
    subjective.
    """
    return load(FILE)


@hookimpl
def register_datasets() -> list[Dataset]:
    return [
        Dataset(
            subjectivity,
            authors="Bo Pang and Lillian Lee",
            citation=(
                "Bo Pang and Lillian Lee. A Sentimental Education: Sentiment Analysis Using "
                "Subjectivity Summarization Based on Minimum Cuts. Proceedings of the ACL, 2004."
            ),
            terms=CC_BY,
        )
    ]
