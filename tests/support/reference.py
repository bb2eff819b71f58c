"""Pipelines written the plain way, with scikit-learn and NLTK alone: the engine's oracle."""

import io
import re
from collections import Counter
from functools import cache

from nltk.stem import LancasterStemmer, PorterStemmer, SnowballStemmer
from nltk.tokenize import TreebankWordTokenizer
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction import text as sk
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from support.nltk_oracle import lemma, stopwords
from tutor.engine.worker.text.tokenizer import OTHER_SCRIPT, default_tokens


def unnamed_tokenizer(text):
    """scikit-learn's. It is no oracle for other scripts, whose tokens have tests of their own."""
    if OTHER_SCRIPT.search(text):
        return default_tokens(text)
    return re.findall(r"(?u)\b\w\w+\b", text)


TEXT_STEPS = {"lowercase": str.lower, "strip_accents": sk.strip_accents_unicode}
TOKENIZERS = {
    "": unnamed_tokenizer,
    "whitespace": str.split,
    r'regex(pattern=r"\w+")': re.compile(r"\w+").findall,
    "delimiter": lambda text: [part.strip() for part in text.split(",") if part.strip()],
    "treebank": TreebankWordTokenizer().tokenize,
}
WORD_STEPS = {
    "stopwords": lambda word: None if word in sk.ENGLISH_STOP_WORDS else word,
    'stopwords(list="nltk")': cache(lambda w: None if w in stopwords.words("english") else w),
    "stem": cache(PorterStemmer().stem),
    'stem(algorithm="snowball")': cache(SnowballStemmer("english").stem),
    'stem(algorithm="lancaster")': cache(LancasterStemmer().stem),
    "lemmatize": lemma,
    'lemmatize(pos="n")': lambda word: lemma(word, "n"),
    "hapax": None,
}
VECTORIZERS = {
    "count": sk.CountVectorizer,
    "tfidf": sk.TfidfVectorizer,
    "hashing": sk.HashingVectorizer,
}


class Techniques(TransformerMixin, BaseEstimator):
    """Runs the named steps on every token of every document."""

    def __init__(self, steps=(), as_text=False):
        self.steps, self.as_text = steps, as_text

    def fit(self, texts, labels=None):
        self.hapaxes_ = {}
        self._run(texts, fitting=True)
        return self

    def transform(self, texts):
        return self._run(texts, fitting=False)

    def _run(self, texts, fitting):
        for step in filter(TEXT_STEPS.__contains__, self.steps):
            texts = [*map(TEXT_STEPS[step], texts)]
        if self.as_text and all(step in TEXT_STEPS for step in self.steps):
            return texts
        tokenize = TOKENIZERS[next(filter(TOKENIZERS.__contains__, self.steps), "")]
        documents = [*map(tokenize, texts)]
        for index, step in enumerate(self.steps):
            if step == "hapax":
                if fitting:
                    counts = Counter(word for document in documents for word in document)
                    self.hapaxes_[index] = {word for word, n in counts.items() if n == 1}
                documents = [[w for w in d if w not in self.hapaxes_[index]] for d in documents]
            elif step in WORD_STEPS:
                documents = [[*filter(None, map(WORD_STEPS[step], d))] for d in documents]
        return [*map(" ".join, documents)] if self.as_text else documents


def same(value):
    return value


def reference(steps, vectorizer, options, *more):
    """The scikit-learn pipeline for `steps | vectorizer(options)`, followed by `more`."""
    by_word = options.get("analyzer", "word") == "word"
    given = {"tokenizer": same, "token_pattern": None} if by_word else {}
    counter = VECTORIZERS[vectorizer](lowercase=False, **given, **options)
    return make_pipeline(Techniques(tuple(steps), as_text=not by_word), counter, *more)


def pipeline_text(steps, vectorizer, options):
    arguments = ", ".join(f"{name}={value!r}" for name, value in options.items())
    return " | ".join([*steps, f"{vectorizer}({arguments})"])


def logistic(C=1.0):
    model = LogisticRegression(solver="lbfgs", max_iter=1000)
    return model.set_params(**({"alpha": 1 / C} if hasattr(model, "alpha") else {"C": C}))


def plain_bpe(texts, size=200):
    """A function that cuts a text into the pieces that SentencePiece learns from the texts."""
    import sentencepiece

    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(texts),
        model_writer=model,
        model_type="bpe",
        vocab_size=size,
        character_coverage=1.0,
        normalization_rule_name="identity",
        bos_id=-1,
        eos_id=-1,
        minloglevel=2,
    )
    processor = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    return lambda text: processor.encode(text, out_type=str)
