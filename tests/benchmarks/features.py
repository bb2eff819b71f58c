"""What each feature costs as a command, with ten times the documents or the classes."""

import corpora
from judging import exercises_of
from measure import attempt, cold, heading, line
from rows import PLAIN

from tutor.engine.pretrained import downloaded

STEMS, TFIDF, BAYES = "lowercase | stem | count", "lowercase | tfidf", ("--model", "naive_bayes")
COMPARE = "compare", PLAIN, STEMS
SENTENCE = "not as dull as the first film"


def commands(folder, path):
    """Each feature's command, but for its data."""
    labelled, script = folder / "labelled.csv", folder / "script.py"
    return {
        "`compare`, with its account": (*COMPARE, *BAYES),
        "`compare` with `logreg`": COMPARE,
        "`mistakes`": ("mistakes", TFIDF),
        "`score --text`": ("score", TFIDF, "--text", SENTENCE),
        "`compare --snippet`": (*COMPARE, *BAYES, "--snippet"),
        "`compare --report`": (*COMPARE, *BAYES, "--report", folder / "report", "--replace"),
        "`label`": ("label", TFIDF, "--new", path, "--output", labelled, "--replace"),
        "`tune --candidates 10`": ("tune", "--candidates", 10),
        "`exercise own-classifier`": ("exercise", "own-classifier", script),
        "A union": ("score", f'{TFIDF} + tfidf(analyzer="char_wb", ngram_range=(3, 3))', *BAYES),
        "`phrases`": ("score", "lowercase | phrases | count", *BAYES),
        "`bpe`": ("score", "lowercase | bpe | count", *BAYES),
        "`cooccurrence`": ("score", "lowercase | cooccurrence"),
        "`embed`": ("score", "embed"),
        "`knn`": ("score", TFIDF, "--model", "knn"),
    }


SIZES = {
    "`compare`, with its account": ("imdb", 25_000),
    "`mistakes`": ("imdb", 2_500),
    "`score --text`": ("imdb", 2_500),
    "`compare --snippet`": ("imdb", 2_500),
    "`compare --report`": ("imdb", 2_500),
    "`label`": ("imdb", 2_500),
    "`tune --candidates 10`": ("pros_cons", 4_000),
    "`exercise own-classifier`": ("subjectivity", 1_000),
    "A union": ("pros_cons", 4_000),
    "`phrases`": ("imdb", 2_500),
    "`bpe`": ("imdb", 2_500),
    "`cooccurrence`": ("imdb", 2_500),
    "`embed`": ("pros_cons", 1_000),
    "`knn`": ("pros_cons", 4_000),
}
"""The corpus, and the smaller number of its documents."""
BY_CLASSES = (
    "`compare`, with its account",
    "`compare` with `logreg`",
    "`mistakes`",
    "`score --text`",
    "`label`",
    "`knn`",
)


def report(name, folder, paths, *cells):
    with attempt(name):
        runs = ((*commands(folder, path)[name], "--data", path) for path in paths)
        small, large = (cold(*arguments, with_memory=True) for arguments in runs)
        times = f"{small.seconds:.1f}", f"{large.seconds:.1f}"
        line(
            name, *cells, *times, f"{large.seconds / small.seconds:.1f}x", f"{large.megabytes:.0f}"
        )


def documents(inputs):
    """Each feature as a command, on some documents and on ten times as many."""
    columns = "Documents", "s", "Ten times as many, s", "Ratio", "MB, of the larger"
    heading("Ten times the documents", "Work", *columns)
    (inputs.folder / "script.py").write_text(exercises_of("22")[-1].solution)
    for name, (data, count) in SIZES.items():
        if name == "`embed`" and not downloaded("minilm"):
            continue
        count = inputs.pick(count, 100)
        small = inputs.file(data, count)
        # No bundled corpus has 250,000 documents.
        large = corpora.enlarged(small, 10) if count > 10_000 else inputs.file(data, 10 * count)
        report(name, inputs.folder, (small, large), f"{count:,} of {data}")


def classes(inputs):
    """The same 5,000 sentences, in 4 classes and in 40."""
    columns = "4 classes, s", "40 classes, s", "Ratio", "MB, of the larger"
    heading("Ten times the classes", "Work", *columns)
    path = inputs.file("subjectivity", inputs.pick(5_000, 300))
    paths = [corpora.divided(path, parts) for parts in (2, 20)]
    for name in BY_CLASSES:
        report(name, inputs.folder, paths)
