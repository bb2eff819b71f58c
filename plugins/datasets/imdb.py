from pathlib import Path

from tutor import Corpus, Dataset, hookimpl

from ._bundle import load

FILE = Path(__file__).parent / "_data" / "imdb.json.zst"


def imdb() -> Corpus:
    """25,000 film reviews from IMDb, labelled pos or neg.

    The training half of the Large Movie Review Dataset, with as many of one label as of the other.
    The reviews keep their capitals and punctuation. HTML line breaks are replaced by spaces.
    """
    return load(FILE)


@hookimpl
def register_datasets() -> list[Dataset]:
    return [
        Dataset(
            imdb,
            authors=(
                "Andrew L. Maas, Raymond E. Daly, Peter T. Pham, Dan Huang, Andrew Y. Ng and "
                "Christopher Potts"
            ),
            citation=(
                "Maas et al. Learning Word Vectors for Sentiment Analysis. Proceedings of the "
                "ACL, 2011."
            ),
            terms="None stated. The authors ask to be cited.",
        )
    ]
