from pathlib import Path

from tutor import Corpus, Dataset, hookimpl

from ._bundle import CC_BY, load

FILE = Path(__file__).parent / "_data" / "pros_cons.json.zst"


def pros_cons() -> Corpus:
    """About 46,000 short remarks on products, labelled pos or neg.

    What buyers listed as the pros (pos) and the cons (neg) of a product. The labels match those of
    the film reviews, so a model can be trained on one and tested on the other. Blank remarks are
    left out.
    """
    return load(FILE)


@hookimpl
def register_datasets() -> list[Dataset]:
    return [
        Dataset(
            pros_cons,
            authors="Bing Liu",
            citation=(
                "Murthy Ganapathibhotla and Bing Liu. Mining Opinions in Comparative Sentences. "
                "Proceedings of COLING, 2008."
            ),
            terms=CC_BY,
        )
    ]
