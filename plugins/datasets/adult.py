from pathlib import Path

from tutor import Corpus, Dataset, hookimpl

from ._bundle import CC_BY, load

FILE = Path(__file__).parent / "_data" / "adult.json.zst"


def adult() -> Corpus:
    """32,561 census records with numeric columns, labelled by income.

    From the United States census database of 1994. The label says whether a person earned more
    than 50,000 dollars a year. The columns, for `bins` and `numbers`, are age, education_num,
    capital_gain, capital_loss and hours_per_week. Each text only puts its row into words.
    """
    return load(FILE)


@hookimpl
def register_datasets() -> list[Dataset]:
    return [
        Dataset(
            adult,
            authors="Barry Becker and Ronny Kohavi",
            citation=(
                "Barry Becker and Ronny Kohavi. Adult. UCI Machine Learning Repository, 1996."
            ),
            terms=CC_BY,
        )
    ]
