"""The documents that a search may read, cut off from the held-out part, and their folds."""

import unicodedata
from collections import Counter

import numpy as np

from tutor.api import TrainingText
from tutor.engine.digest import digest
from tutor.engine.worker.fitting.choosing import training_folds
from tutor.engine.worker.run import ArmRun
from tutor.engine.worker.text.documents import Documents, Ints, rows_digest
from tutor.errors import TutorError

MOST_DOCUMENTS = 20_000
MOST_CELLS = 400_000
MOST_CHARACTERS = 8_000_000
"""A search reads a sample of a training part past any of these. Cells are documents x classes."""
FEW_DOCUMENTS = 2000
"""Up to this many documents are cut into five folds, and more into three."""
HEAVY_CHARACTERS = 2_000_000
HEAVY_CELLS = 100_000
"""Past either figure, fits are slow, so fewer folds are used."""
ENOUGH, ENOUGH_IF_HEAVY = 4000, 1000
"""No more folds are used once they test this many documents."""
FEWEST_SAMPLED = 1000
"""However long the documents are, a search needs this many to tell candidates apart."""
SHOWN_TEXTS = 1000
"""The most texts that a plugin sees when it chooses its settings."""


class TrainingPart:
    def __init__(self, arm: ArmRun) -> None:
        experiment, whole = arm.experiment, arm.documents
        if len(arm.splits) > 1 or experiment.fit_on == "all":
            raise TutorError("A search needs one held-out part, which nothing is fitted on.")
        [(train, _)] = arm.splits
        # With copies in different folds, the candidate with the best memory would win.
        different = arm.copies.one_of_each(train, whole.labels())
        rows = _sample(whole, different, experiment.seed)
        self.seed, self.scorer = experiment.seed, arm.scorer
        self.documents = whole.training_part(rows)
        self.characters = sum(map(len, self.documents.texts))
        count = 5 if len(rows) <= FEW_DOCUMENTS else 3
        drawn = training_folds(whole.labels(), rows, count, self.seed, whole.groups)
        if not drawn:
            raise TutorError(
                f"A search needs folds of the training part, but each class of {whole.name} has "
                "only one document there, apart from copies. Add documents."
            )
        cells = len(rows) * len(whole.facts.classes)
        is_heavy = self.characters > HEAVY_CHARACTERS or cells > HEAVY_CELLS
        tested = np.cumsum([len(held) for _, held in drawn])
        used = drawn[: np.searchsorted(tested, ENOUGH_IF_HEAVY if is_heavy else ENOUGH) + 1]
        self.folds = [(rows.searchsorted(fit), rows.searchsorted(held)) for fit, held in used]
        self.validated = sum(len(held) for _, held in used)
        fitting = 2 * len(train) / sum(len(fit) for fit, _ in used)
        self.test_cost = max(fitting, len(whole) / len(rows))
        """Roughly how much longer the final test of a pipeline takes than scoring it here.

        It is fitted twice and, however few the fits are, every document is cut into tokens.
        """
        folds = f"{len(used)} of {len(drawn)}" if len(used) < len(drawn) else len(drawn)
        sample = f"{len(rows):,} of " if len(rows) < len(train) else ""
        self.method = f"{folds} folds of {sample}the {len(train):,} training documents"
        if len(different) < len(train):
            self.method += ", without copies"
        held = [rows_digest(held) for _, held in self.folds]
        self.key = digest(arm.splits_key, self.documents.key, held, repr(self.scorer))

    def described(self) -> TrainingText:
        """What a plugin is told, to choose the settings that suit the data."""
        texts = self.documents.texts
        some = tuple(texts[:: len(texts) // SHOWN_TEXTS + 1])
        sizes = np.unique(self.documents.labels(), return_counts=True)[1].tolist()
        return TrainingText(some, len(texts), self.characters, tuple(sizes), _script(some))


def _sample(whole: Documents, train: Ints, seed: int) -> Ints:
    most = min(MOST_DOCUMENTS, max(FEW_DOCUMENTS, MOST_CELLS // len(whole.facts.classes)))
    shuffled = np.random.RandomState(seed).permutation(np.sort(train))[:most]
    sizes = np.cumsum([len(whole.texts[row]) for row in shuffled.tolist()])
    return np.sort(shuffled[: max(int(np.searchsorted(sizes, MOST_CHARACTERS)), FEWEST_SAMPLED)])


def _script(texts: tuple[str, ...]) -> str:
    """The script of most of the letters. A letter's Unicode name begins with it."""
    scripts: Counter[str] = Counter()
    for letter, count in Counter("".join(text[:200] for text in texts)).items():
        if letter.isalpha():
            scripts[unicodedata.name(letter, "").partition(" ")[0].title()] += count
    name = max(scripts, key=scripts.__getitem__, default="")
    return "Han" if name == "Cjk" else name
