"""The experiments that are timed."""

from dataclasses import dataclass

PLAIN = "lowercase | count"
FIRST_IN_THE_LAB = "lowercase | count(max_df=0.5)"
"""The running lab has compared this with `PLAIN` before any row is timed."""


@dataclass(frozen=True)
class Row:
    b: str
    a: str = PLAIN
    data: str = "imdb"
    model: str = "naive_bayes"
    train: float | None = None
    fit_on: str = "train"

    @property
    def title(self):
        return f"`{self.b} | {self.model}`, {self.data}"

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

RECOUNTED = [Row(f"lowercase | {rest}") for rest in ("stopwords | count", "stem | count", "tfidf")]
"""The script that recounts takes 20 to 70 s a row on IMDb, so it is timed on only these."""

BOUND = [
    Row("lowercase | tfidf", model="logreg"),
    Row("lowercase | tfidf", model="svm"),
    Row("lowercase | tfidf", data="questions", model="forest"),
]

OTHERS = [
    Row("lowercase | treebank | count", data="polarity"),
    Row('lowercase | lemmatize(pos="tagged") | count', data="questions"),
    Row("lowercase | lsa(min_df=5)", a="lowercase | tfidf", data="sentences", model="logreg"),
    Row("lowercase | stem | tfidf", data="questions"),
    Row("lowercase | stem | tfidf", data="pros_cons"),
    Row("bins(width=10)", a="bins(n_bins=5)", data="adult", model="categorical_nb"),
]
