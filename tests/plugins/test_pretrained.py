"""The real models. See the fixture `pretrained` for how to get them."""

import json
import shutil

import numpy as np
import pytest
from sklearn.model_selection import StratifiedKFold, cross_val_score

from support.jobs import answer, corpus, job
from support.plain_encoder import plain_rows
from support.programs import assert_prints_figures
from support.reference import logistic
from tutor.engine.export.program import script
from tutor.engine.model.records import Arm, Data, Experiment
from tutor.engine.model.studies import as_study
from tutor.errors import TutorError
from tutor.lab.sentence import reasoning_in, sentence_jobs
from tutor_plugins.datasets.udhr import udhr
from tutor_plugins.vectorizers.embed import embed

pytestmark = pytest.mark.slow
LONG = " ".join(f"word {number} is here" for number in range(100))
# The first cells that sentence-transformers 6.3.0 gives with all-MiniLM-L6-v2 on PyTorch.
REFERENCE = {
    "The film was good.": [-0.0957, 0.0290, -0.0276, 0.0022, -0.0163, 0.0370],
    "": [-0.1188, 0.0483, -0.0025, -0.0110, 0.0520, 0.0103],
    "Naïve café, 我们 and नमस्ते [SEP] 🙂": [-0.0385, 0.0071, 0.0671, 0.0127, -0.0131, 0.0192],
    LONG: [-0.0276, -0.0113, 0.0049, -0.0189, -0.0145, 0.0576],
}
SENTENCES = Data("sentences", sample=100)


@pytest.fixture
def own_model(pretrained, tmp_path):
    """A folder of the user's own, with MiniLM's network and tokenizer."""
    folder = tmp_path / "mine"
    shutil.copytree(
        pretrained / "minilm", folder, copy_function=lambda a, b: (folder / b).symlink_to(a)
    )
    (folder / "download.json").unlink()
    return folder


def notes(engine, data):
    return " ".join(engine.run(job(data, "embed", "a.features")).notes)


def test_the_rows_are_those_of_sentence_transformers(engine, pretrained):
    rows = np.array(answer(engine, [*REFERENCE], "embed", "a.rows"))
    assert rows[:, :6] == pytest.approx(np.array([*REFERENCE.values()]), abs=2e-4)
    assert np.linalg.norm(rows, axis=1) == pytest.approx(1)


def test_a_row_does_not_depend_on_its_batch(engine, pretrained):
    texts, encoder = [*corpus(engine, SENTENCES)[0], *REFERENCE], embed(pretrained / "minilm")
    plain = plain_rows(pretrained / "minilm", texts)
    alone = np.vstack([encoder.transform([text]) for text in texts])
    for rows in (alone, encoder.transform(texts), encoder.transform(texts[::-1])[::-1]):
        assert (rows * plain).sum(axis=1).min() > 0.99999


def test_the_score_is_scikit_learns_and_a_second_experiment_embeds_nothing(engine, pretrained):
    def run(pipeline, **settings):
        stages = []
        result = engine.run(job(SENTENCES, pipeline, "a.score", **settings), stages.append)
        return result, any(each.stage == "Running embed" for each in stages)

    texts, labels = corpus(engine, SENTENCES)
    rows = plain_rows(pretrained / "minilm", texts, limit=201)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    first, has_embedded = run("embed(max_tokens=201)")
    assert has_embedded or first.cached
    expected = cross_val_score(logistic(1), rows, labels, cv=folds).mean()
    assert first.value("a.score") == pytest.approx(expected)
    assert first.models["embed"].startswith("Xenova/all-MiniLM-L6-v2@751bff37")
    assert not run("embed(max_tokens=201) + tfidf | svm", split="kfold(3)")[1]


def test_a_folder_gives_its_own_limit_and_pooling_and_an_edit_is_seen(engine, own_model):
    pipeline = f'embed(model="{own_model}")'

    def row(used=pipeline):
        return answer(engine, [LONG], used, "a.rows")[0]

    assert row() == pytest.approx(row("embed"), abs=1e-6)
    (own_model / "sentence_bert_config.json").write_text('{"max_seq_length": 16}')
    assert row() == pytest.approx(short := row("embed(max_tokens=16)"), abs=1e-6)
    (pooling := own_model / "1_Pooling" / "config.json").parent.mkdir()
    pooling.write_text('{"pooling_mode_cls_token": true, "pooling_mode_mean_tokens": false}')
    assert 0 < np.dot(row(), short) < 0.99
    pooling.write_text('{"pooling_mode_max_tokens": true}')
    with pytest.raises(TutorError, match="mine uses pooling_mode_max_tokens"):
        row()


def test_bad_input_names_its_cause(engine, own_model, tmp_path):
    (network := own_model / "onnx" / "model.onnx").unlink()
    network.write_text("not a network")
    for pipeline, message in {
        "embed(max_tokens=513)": "must be from 3 to 512",
        'embed(model="gpt2")': "needs the file onnx/model.onnx.* Choose another model",
        'embed(model="./nowhere")': "There is no file or folder",
        'embed(model="owner/other")': "Run: text-tutor download owner/other$",
        f'embed(model="{own_model}")': "cannot load the network of mine",
        f'pretrained_tokenizer(model="{network}") | count': "is not a tokenizer.json file",
    }.items():
        with pytest.raises(TutorError, match=message):
            answer(engine, ["a cat"], pipeline, "a.features")


@pytest.mark.parametrize("language", ["chinese", "hindi", "thai", "french", "english"])
def test_an_english_encoder_says_when_it_cannot_read_the_language(engine, pretrained, language):
    data = udhr()
    texts = [text for text, label in zip(data.texts, data.labels, strict=True) if label == language]
    assert ("cannot read this language" in notes(engine, texts[1:7])) == (language != "english")


def test_a_tried_sentence_shows_the_encoder_s_own_tokens(engine, pretrained):
    data = Data(texts=("a good film", "a dull film"), labels=("pos", "neg"))
    [tried] = sentence_jobs(Experiment(data, (Arm("embed"),)), "Dullish 电影", False)
    tokens = reasoning_in(engine.run(tried)).tokens
    assert tokens == ("[CLS]", "dull", "##ish", "[UNK]", "[UNK]", "[SEP]")


def test_it_says_when_documents_are_cut(engine, pretrained):
    assert "first 256 tokens. About 50% of" in notes(engine, [LONG, "short"])


def test_a_tokenizer_by_name_folder_or_file(engine, pretrained):
    def pieces(model, text):
        pipeline = f"pretrained_tokenizer(model={json.dumps(str(model))}) | count"
        return answer(engine, [text], pipeline, f"a.becomes({text!r})")

    for model in ("gpt2", pretrained / "gpt2", pretrained / "gpt2" / "tokenizer.json"):
        assert pieces(model, "strawberry strawberry") == "st raw berry Ġstrawberry"
    # MiniLM's file would pad and cut at 128, and add its own tokens.
    assert pieces("minilm", "cats " * 300) == " ".join(["cats"] * 300)
    assert pieces("xlm-r", "नमस्ते 我们").replace(" ", "") == "▁नमस्ते▁我们"


def test_a_search_finds_what_the_plain_rows_find(engine, pretrained):
    texts = corpus(engine, SENTENCES)[0]
    rows = plain_rows(pretrained / "minilm", ["a comedy for children", *texts])
    best = answer(engine, SENTENCES, "embed", 'a.top_document("a comedy for children")')
    assert best == (rows[1:] @ rows[0]).argmax() + 1


def test_an_exported_program_gives_the_same_figures(engine, pretrained, own_model, tmp_path):
    # Only a model with the usual settings has a short spelling. This one has its code copied.
    (own_model / "sentence_bert_config.json").write_text('{"max_seq_length": 16}')
    arms = (
        "embed(max_tokens=[8, 256])",
        f'embed(model="{own_model}")',
        "pretrained_tokenizer | tfidf",
    )
    study = as_study(job(Data("sentences", sample=40), arms, split="kfold(2)").experiment)
    (path := tmp_path / "program.py").write_text(script(engine, study))
    assert_prints_figures(engine, study, path)


def test_the_trace_shows_the_tokens_that_the_encoder_reads(engine, pretrained):
    def traced(pipeline):
        return dict(answer(engine, ["x"], pipeline, 'a.full_trace("The 滩 embeds it")').lines[1:])

    assert traced("embed") == {"embed": "[CLS] the [UNK] em ##bed ##s it [SEP]"}
    assert traced("embed(max_tokens=3)") == {"embed": "[CLS] the [SEP]"}
    assert traced("lowercase | stopwords | embed")["embed"] == "[CLS] [UNK] em ##bed ##s [SEP]"
