"""The experiments that are timed."""

from dataclasses import dataclass

PLAIN = "lowercase | count"


@dataclass(frozen=True)
class Row:
    b: str
    a: str = PLAIN
    data: str = "imdb"
    model: str = "naive_bayes"
    train: float | None = None
    fit_on: str = "train"

    def arguments(self, path):
        split = f"shuffle(train={self.train}, repeats=5)" if self.train else "kfold(5)"
        options = ["--data", path, "--model", self.model, "--split", split, "--fit-on", self.fit_on]
        return ["compare", self.a, self.b, *options, "--json"]


FLAGSHIP = Row(
    a="lowercase | count(min_df=5)",
    b="lowercase | lemmatize | count(min_df=5)",
    model="logreg(C=[0.001, 0.01, 0.1, 1, 10])",
    train=0.01,
    fit_on="all",
)

STEPS = [
    Row("count"),
    *(
        Row(f"lowercase | {step} | count")
        for step in (
            "strip_accents",
            "strip_html",
            "mask_urls",
            "mask_numbers",
            'regex(pattern="[a-z]+")',
            "whitespace",
            "delimiter",
            "stopwords",
            "stem",
            'stem(algorithm="snowball")',
            'stem(algorithm="lancaster")',
            "lemmatize",
            "lexicon",
            "length",
            "negation",
            "hapax",
        )
    ),
    *(
        Row(f"lowercase | {vectorizer}")
        for vectorizer in (
            "count(binary=True, min_df=5)",
            "count(ngram_range=(1, 2))",
            'count(analyzer="char_wb", ngram_range=(3, 3))',
            'count(analyzer="char", ngram_range=(3, 3))',
            "tfidf",
            "hashing(alternate_sign=False)",
            "count | select(k=1000)",
        )
    ),
]

IN_THE_LAB = [
    Row(f"lowercase | {rest}")
    for rest in (
        "stopwords | count",
        "stem | count",
        "lemmatize | count",
        "mask_numbers | count",
        "count(ngram_range=(1, 2))",
        "tfidf",
    )
]

# Here the time goes to a model's own fitting, or to a call of NLTK for each document.
BOUND = [
    Row("lowercase | treebank | count"),
    Row("lowercase | tweet | count"),
    Row('lowercase | lemmatize(pos="tagged") | count', data="sentences"),
    Row("lowercase | keep_pos | count", data="sentences"),
    Row("lowercase | lsa(min_df=5)", a="lowercase | tfidf", model="logreg"),
    Row("lowercase | tfidf", model="logreg"),
    Row("lowercase | tfidf", data="polarity", model="svm"),
    Row("lowercase | tfidf", data="questions", model="forest"),
    Row("bins(width=10)", a="bins(n_bins=5)", data="adult", model="categorical_nb"),
    Row("bins(width=10)", a="numbers", data="adult", model="gaussian_nb"),
]

CORPORA = [
    Row("lowercase | stem | tfidf", data=name)
    for name in ("questions", "subjectivity", "polarity", "pros_cons")
]
