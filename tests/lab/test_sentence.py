"""Try a sentence, against plain scikit-learn."""

import numpy as np
import pytest
from sklearn.decomposition import TruncatedSVD
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer, TfidfVectorizer
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import BernoulliNB, CategoricalNB, ComplementNB, GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC

from tutor.engine.client.scheduler import Engine
from tutor.engine.model.records import Arm, Data, Experiment
from tutor.errors import TutorError
from tutor.lab.sentence import reasoning_in, sentence_jobs
from tutor.ui.render.reasoning import reasoning_figures, reasoning_lines
from tutor.ui.render.text import unstyled

WORDS = {"bad": "dull poor slow", "fair": "plain okay slow", "good": "great fun warm"}
TEXT = "A great great film but so slow and zany"


def corpus(classes):
    random = np.random.RandomState(0)
    labels = [label for label in list(WORDS)[-classes:] for _ in range(15)]
    common = "film plot but and so great dull"
    texts = [" ".join(random.choice(f"{WORDS[label]} {common}".split(), 6)) for label in labels]
    return texts, labels


def ask(engine, pipeline, model="logreg", classes=2, text=TEXT, first_split=False):
    texts, labels = corpus(classes)
    data = Data(texts=tuple(texts), labels=tuple(labels))
    [job] = sentence_jobs(Experiment(data, (Arm(pipeline),), model), text, first_split)
    return reasoning_in(engine.run(job))


def agrees(found, vectorizer, model, texts, labels, dense=False):
    matrix, row = vectorizer.fit_transform(texts, labels), vectorizer.transform([TEXT])
    if dense:
        matrix, row = matrix.toarray(), row.toarray()
    classes = list(model.fit(matrix, labels).classes_)
    if hasattr(model, "decision_function"):
        scores = np.ravel(model.decision_function(row))
        scores = [0, scores[0]] if len(scores) == 1 else scores
    elif isinstance(model, RandomForestClassifier):
        scores = model.predict_proba(row)[0]
    else:
        scores = model.predict_log_proba(row)[0]
    expected = scores[classes.index(found.towards)] - scores[classes.index(found.against)]
    added = found.start + found.rest + found.zeros + sum(each.pull for each in found.pulls)
    assert found.label == model.predict(row)[0]
    assert found.total == pytest.approx(expected, abs=1e-4) == added
    assert {found.towards, found.against} == {classes[at] for at in np.argsort(scores)[-2:]}
    assert (found.columns, found.used) == (row.shape[1], (row != 0).sum())
    if hasattr(model, "predict_proba"):
        chances = list(found.probabilities.values())
        assert chances == pytest.approx(model.predict_proba(row)[0], abs=1e-4)


MODELS = {
    "logreg": (lambda: LogisticRegression(max_iter=1000), "weights"),
    "svm": (lambda: LinearSVC(random_state=0), "weights"),
    "naive_bayes": (MultinomialNB, "weights"),
    "complement_nb": (ComplementNB, "weights"),
    "gaussian_nb": (GaussianNB, "likelihoods"),
    "categorical_nb(min_categories=7)": (lambda: CategoricalNB(min_categories=7), "likelihoods"),
    "forest(n_estimators=9)": (lambda: RandomForestClassifier(9, random_state=0), "trees"),
}


def test_every_built_in_model_is_tried_here(engine):
    built_in = {each.name for each in engine.manifest().of_kind("model")}
    assert built_in == {name.partition("(")[0] for name in MODELS} | {"knn"}


def test_complement_nb_starts_classes_of_different_sizes_level(engine):
    texts, labels = (each[10:] for each in corpus(3))
    data = Data(texts=tuple(texts), labels=tuple(labels))
    [job] = sentence_jobs(Experiment(data, (Arm("lowercase | count"),), "complement_nb"), "poor")
    found = reasoning_in(engine.run(job))
    assert (found.method, found.label, found.start) == ("weights", "bad", 0)


def test_knn_shows_the_training_documents_that_voted(engine):
    texts, labels = corpus(3)
    weights = TfidfVectorizer().fit(texts)
    model = KNeighborsClassifier(3, metric="cosine").fit(weights.transform(texts), labels)
    [nearest] = model.kneighbors(weights.transform([TEXT]), return_distance=False)
    found = ask(engine, "lowercase | tfidf", "knn(n_neighbors=3)", classes=3)
    assert found.voters == tuple((labels[row], texts[row]) for row in nearest)
    assert found.label == model.predict(weights.transform([TEXT]))[0]
    lines = reasoning_lines(found, 0, 1, 38, 12)
    assert len(lines) <= 12 and texts[nearest[0]][:20] in unstyled(lines)
    assert reasoning_figures(found, 0, "A")[1].lines == found.voters


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("model", MODELS)
def test_the_pulls_add_up_to_the_models_own_number(engine, model, classes):
    make, method = MODELS[model]
    found = ask(engine, "lowercase | count", model, classes)
    agrees(found, CountVectorizer(), make(), *corpus(classes), dense=method == "likelihoods")
    assert found.method == method and found.without_column == ("zany",)
    assert all((each.weight is not None) == (method == "weights") for each in found.pulls)


CHARACTERS = {"analyzer": "char_wb", "ngram_range": (2, 4)}
VECTORIZERS = {
    "tfidf(ngram_range=(1, 2))": lambda: TfidfVectorizer(ngram_range=(1, 2)),
    'count(analyzer="char", ngram_range=(2, 3))': lambda: CountVectorizer(
        analyzer="char", ngram_range=(2, 3)
    ),
    "hashing(n_features=8)": lambda: HashingVectorizer(n_features=8),
    "hashing(binary=True, n_features=64)": lambda: HashingVectorizer(binary=True, n_features=64),
    "count | select(k=4)": lambda: make_pipeline(CountVectorizer(), SelectKBest(chi2, k=4)),
    "lsa(n_components=3)": lambda: make_pipeline(
        TfidfVectorizer(), TruncatedSVD(3, random_state=0)
    ),
    'tfidf + tfidf(analyzer="char_wb", ngram_range=(2, 4))': lambda: make_union(
        TfidfVectorizer(), TfidfVectorizer(**CHARACTERS)
    ),
    "count + hashing(n_features=16, alternate_sign=False) | select(k=9)": lambda: make_pipeline(
        make_union(CountVectorizer(), HashingVectorizer(n_features=16, alternate_sign=False)),
        SelectKBest(chi2, k=9),
    ),
}


@pytest.mark.parametrize("vectorizer", VECTORIZERS)
def test_every_kind_of_row_is_scikit_learns(engine, vectorizer):
    found = ask(engine, f"lowercase | {vectorizer}", classes=3)
    agrees(found, VECTORIZERS[vectorizer](), LogisticRegression(max_iter=1000), *corpus(3))


def test_each_pull_is_its_cell_times_the_weight_of_its_word(engine):
    texts, labels = corpus(2)
    counter = CountVectorizer().fit(texts)
    model = LogisticRegression(max_iter=1000).fit(counter.transform(texts), labels)
    for each in ask(engine, "lowercase | count").pulls:
        weight = model.coef_[0, counter.vocabulary_[each.name]]
        assert each.cell == TEXT.split().count(each.name)
        assert (each.weight, each.pull) == pytest.approx((weight, each.cell * weight), abs=1e-4)


def test_a_word_is_marked_if_selection_took_its_column_and_a_bucket_names_its_words(engine):
    selected = ask(engine, "lowercase | count | select(k=4)", text="fun plain zany film")
    assert set(selected.without_column) == set(selected.tokens) - {p.name for p in selected.pulls}
    assert {"zany", "film"} <= set(selected.without_column) and selected.pulls
    hashed = ask(engine, "hashing(n_features=1, alternate_sign=False)", text="fun zany")
    assert [each.name for each in hashed.pulls] == ["fun, zany #0"] and not hashed.without_column


def test_the_model_of_a_score_is_that_of_its_first_split(engine):
    texts, labels = map(np.array, corpus(2))
    train, _ = next(StratifiedKFold(5, shuffle=True, random_state=0).split(texts, labels))
    found = ask(engine, "lowercase | tfidf", first_split=True)
    agrees(found, TfidfVectorizer(), LogisticRegression(), texts[train], labels[train])
    assert found.trained_on == "24 documents (the first split's training part)"


def test_a_fitted_step_learns_from_the_training_data_and_not_from_the_sentence(engine):
    data = Data(texts=("rare fun fun", "dull dull"), labels=("good", "bad"))
    [job] = sentence_jobs(Experiment(data, (Arm("hapax | count"),)), "rare rare fun")
    assert reasoning_in(engine.run(job)).tokens == ("fun",)


@pytest.mark.parametrize("pipeline", ["count", "hashing", "lsa(n_components=2)"])
def test_an_empty_text_gets_the_label_that_the_model_starts_from(engine, pipeline):
    found = ask(engine, pipeline, text="")
    assert (found.used, found.total) == (0, pytest.approx(found.start))


def test_without_smoothing_a_class_is_ruled_out_and_there_is_no_sum(engine):
    found = ask(engine, "count", "naive_bayes(alpha=0)", text="fun")
    assert (found.label, found.ruled_out, found.total) == ("good", ("fair",), None)


def test_a_pipeline_of_numbers_says_that_it_reads_no_sentence(engine):
    [job] = sentence_jobs(Experiment(Data("adult", sample=50), (Arm("numbers"),)), "hello")
    with pytest.raises(TutorError, match="a sentence has none"):
        engine.run(job)


PLUGIN = """
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.naive_bayes import BernoulliNB

from tutor import Model, Vectorizer, hookimpl


def bernoulli():
    "Its weights look like those of naive Bayes, but do not add up in the same way."
    return BernoulliNB()


def encoder():
    "Learns nothing."
    return HashingVectorizer(n_features=32)


@hookimpl
def register_models():
    return [Model(bernoulli)]


@hookimpl
def register_vectorizers():
    return [Vectorizer(encoder, stateless=True)]
"""


@pytest.mark.slow
def test_a_plugins_model_gets_no_untrue_pulls_and_its_encoder_is_followed(tmp_path):
    (tmp_path / "theirs.py").write_text(PLUGIN)
    with Engine(plugins=[tmp_path / "theirs.py"]) as engine:
        unknown, encoded = ask(engine, "count", "bernoulli"), ask(engine, "encoder")
    plain = make_pipeline(CountVectorizer(lowercase=False), BernoulliNB()).fit(*corpus(2))
    assert (unknown.method, unknown.total) == ("unknown", None)
    assert unknown.label == plain.predict([TEXT])[0]
    assert unknown.probabilities and {each.pull for each in unknown.pulls} == {None}
    agrees(encoded, HashingVectorizer(n_features=32), LogisticRegression(), *corpus(2))


def test_a_trained_tokenizer_cuts_the_sentence_as_it_cut_the_data(engine):
    found = ask(engine, "lowercase | bpe(vocab_size=40) | count", text="warm film")
    assert found.pulls and {each.name for each in found.pulls} == set(found.tokens)


def test_a_typed_accent_is_joined_to_its_letter_as_in_a_file(engine):
    data = Data(texts=("café good", "tea bad") * 3, labels=("good", "bad") * 3)
    [job] = sentence_jobs(Experiment(data, (Arm("count"),)), "cafe\u0301")
    found = reasoning_in(engine.run(job))
    assert (found.tokens, found.without_column, found.label) == (("café",), (), "good")
