"""Words reach the vectorizer as the steps left them, and a step that can do nothing says why."""

import random
from pathlib import Path

import pytest
from nltk.stem import SnowballStemmer

from support.jobs import answer, job
from support.lab import write_csv
from support.programs import exported_output
from tutor.engine.client.scheduler import Engine
from tutor.engine.export.program import script
from tutor.engine.model.records import Arm, Data, Experiment
from tutor.errors import TutorError

PLUGINS = Path(__file__).parent / "fixtures" / "word_plugins.py"
ENGLISH = ["NASA is not happy, Apple says", "the dish is BAD and never hot", "unwatchable films"]
RUSSIAN = ["Кошки любят молоко и рыбу", "Собаки и кошки ждут iPhones"]


@pytest.fixture(scope="module")
def engine():
    with Engine([PLUGINS]) as own:
        yield own


def table(folder, texts):
    rows = [(text, "ab"[n % 2]) for n, text in enumerate(texts)]
    return Data(str(write_csv(folder / "data.csv", rows)), text_column="text", label_column="label")


@pytest.mark.parametrize(
    ("steps", "text", "tokens"),
    [
        ("negation", "It is not cheap. Great fit", "It is not cheap_NEG Great fit"),
        ("negation", "not cheap.Great, never late!Yes", "not cheap_NEG Great never late_NEG Yes"),
        ("negation", "not 10.50 each", "not 10_NEG 50_NEG each_NEG"),
        ("negation", "Why not? Fine", "Why not Fine"),
        ("lowercase | stem | negation", "Not working. Fits", "not work_NEG fit"),
        ("hapax | negation | stem", "not working. Fits", "not working_neg fit"),
        ("no_very | negation", "very good, not very hot. Very nice", "good not hot_NEG Very nice"),
        ("tweet | negation", "not cheap. Great", "not cheap_NEG . Great"),
    ],
)
def test_negation_stops_at_punctuation(engine, steps, text, tokens):
    assert answer(engine, [text, text], f"{steps} | count", f"a.becomes({text!r})") == tokens
    assert answer(engine, [text, text], f"{steps} | count", "a.names") == sorted({*tokens.split()})


@pytest.mark.parametrize(
    ("texts", "steps", "said"),
    [
        (ENGLISH, "stopwords | negation", "never sees 'not', because stopwords drops it"),
        (ENGLISH, "length(min=4) | negation", "never sees 'not', because length drops it"),
        (ENGLISH, 'lowercase | stopwords(extra=("NASA",))', "lowercase turns it into 'nasa'"),
        (ENGLISH, 'stem | stopwords(extra=("films",))', "stem turns it into 'film'"),
        (ENGLISH, 'stopwords(keep=("not bad",))', "default tokenizer turns it into 'not' 'bad'"),
        (ENGLISH, 'stopwords(keep=("dish",))', "of stopwords changed nothing"),
        (ENGLISH, "length(max=99)", "max=99 of length changed nothing"),
        (ENGLISH, 'stem(algorithm="snowball", language="russian")', "only words in Cyrillic"),
        (RUSSIAN, "stem", "only words in Latin script"),
        (RUSSIAN, "lowercase | stopwords", "such as 'кошки'"),
        (ENGLISH, "lowercase | acronyms", "acronyms changed nothing, because lowercase"),
        (ENGLISH, "stem | acronyms", "acronyms changed nothing, because stem"),
        (RUSSIAN, "acronyms", "acronyms changed nothing: none of the words"),
        (ENGLISH, "lowercase | shouting", "shouting changed nothing, because lowercase"),
        (ENGLISH, 'lowercase | hide(words=("NASA",))', "hide never sees 'NASA'"),
        (ENGLISH, "lowercase | brands", "brands never sees 'Apple'"),
        (ENGLISH, "apart", "'un watch able', which is one column"),
    ],
)
def test_what_can_do_nothing_says_why(engine, tmp_path, texts, steps, said):
    notes = engine.run(job(table(tmp_path, texts), f"{steps} | count", "a.features")).notes
    assert said in " ".join(notes)


@pytest.mark.parametrize(
    ("texts", "steps"),
    [
        (ENGLISH, 'strip_html | lowercase | negation | stopwords(extra=("nasa",)) | stem'),
        (ENGLISH, 'lowercase | stopwords(keep=("not", "no", "never")) | negation'),
        (RUSSIAN, 'lowercase | stem(algorithm="snowball", language="russian")'),
    ],
)
def test_a_sound_pipeline_gets_no_note(engine, tmp_path, texts, steps):
    data = table(tmp_path, texts)
    plain, own = (
        engine.run(job(data, each, "a.features")) for each in ("count", f"{steps} | count")
    )
    assert own.notes == plain.notes


@pytest.mark.parametrize(
    "content",
    ["café, tea,milk\n", "cafe\u0301\ntea\nmilk", '"café", "tea",\n"milk"', "café;tea;milk"],
)
def test_a_word_list_works_as_people_write_it(engine, tmp_path, content):
    (file := tmp_path / "words.txt").write_text(content)
    pipeline = f"whitespace | stopwords(file={str(file)!r}) | count"
    assert answer(engine, ["café cafe\u0301 tea milk soup"], pipeline, "a.names") == ["soup"]


def test_a_word_list_saved_as_rtf_is_named(engine, tmp_path):
    (file := tmp_path / "words.txt").write_text("{\\rtf1\\ansi\n\\f0 tea\\\nmilk}")
    with pytest.raises(TutorError, match=r"words\.txt is saved as RTF"):
        answer(engine, ["tea"], f"lexicon(positive={str(file)!r}) | count", "a.names")


@pytest.mark.parametrize("language", sorted({*SnowballStemmer.languages} - {"porter"}))
def test_no_stem_depends_on_the_words_before_it(engine, language):
    words = "الكتاب يكتبون مدرستها والطالبات سيكتبها بالقلم كتابي فكتبنا كلماتنا معلمون أكتب مكتبات"
    words = [*words.split(), "running", "häuser", "кошками", "chevaux"]
    pipeline = f'stem(algorithm="snowball", language="{language}") | count'
    stems = answer(engine, ["text"], pipeline, f"a.becomes({' '.join(words)!r})")
    assert stems.split() == [SnowballStemmer(language).stem(word) for word in words]


@pytest.mark.slow
def test_check_fails_a_fitted_step_that_returns_several_words(cli):
    assert "'un watch able', which would be one column" in " ".join(
        cli("check", "apart", "--plugin", PLUGINS, status=1).stderr.split()
    )


def test_numpy_values_mean_what_they_do_in_scikit_learn(engine):
    texts = ["good soup, soy sauce", "good soup", "good"]
    assert answer(engine, texts, "at_most_two", "a.names") == ["sauce", "soup", "soy"]
    assert answer(engine, texts, "given_words", "a.names") == ["good", "soy sauce"]


@pytest.mark.parametrize("vectorizer", ["empty", "fixed", "usual", "union"])
@pytest.mark.parametrize("steps", ["delimiter | ", "whitespace | ", ""])
def test_a_third_partys_counter_keeps_the_tokens(engine, steps, vectorizer):
    texts = ["soy sauce, a, :-), don't", "我爱北京, हिन्दी"]
    names = answer(engine, texts, steps + vectorizer, "a.names")
    expected = answer(engine, texts, f"{steps}count", "a.names")
    assert sorted({name.rpartition("__")[2] for name in names}) == expected


def mixed_texts():
    words = ["not", "never", "very", "Good", "bad.", "soup,", "hot!", "a", ":-)"]
    words += ["我爱北京", "天气很好。", "हिन्दी", "भाषा", "ที่นี่ดี"]
    draw = random.Random(0)
    return [" ".join(draw.choices(words, k=9)) for _ in range(40)]


def test_exported_programs_give_the_same_figures(engine, tmp_path):
    (words := tmp_path / "words.txt").write_text("soup, भाषा")
    pipelines = (
        "lowercase | tfidf",
        "strip_accents | lowercase | lsa(n_components=3)",
        "regex | count",
        f"lowercase | stopwords(file={str(words)!r}) | hashing(n_features=64)",
        "lowercase | negation | count(ngram_range=(1, 2))",
        "no_very | common | negation(window=[1, 2]) | hapax | count",
        'negation | count(analyzer="char")',
        "delimiter | empty",
        "whitespace | fixed",
        "lowercase | union",
        "usual",
        "delimiter | given_words",
        "length | usual",
    )
    arms = tuple(map(Arm, pipelines))
    experiment = Experiment(table(tmp_path, mixed_texts()), arms, split="kfold(3)")
    exported_output(engine, experiment, tmp_path / "out")


def test_a_program_carries_the_tokenizer_only_where_it_matters(engine):
    def carries(pipeline, text, **settings):
        data = Data(texts=(text, "a b", "c dd", "ee"), labels=("x", "y", "x", "y"))
        source = script(engine, Experiment(data, (Arm(pipeline),), split="kfold(2)", **settings))
        return "def default_tokens" in source

    assert carries("count", "हिन्दी")
    assert carries("count", "tea", test_data=Data(texts=("我爱北京", "tea"), labels=("x", "y")))
    assert not carries("stem | count", "İstanbul кошки 한국어")
    assert not carries("whitespace | count", "हिन्दी")
    assert not carries('count(analyzer="char")', "हिन्दी")
