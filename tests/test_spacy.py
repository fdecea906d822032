import pickle
import subprocess
import sys
from importlib.metadata import entry_points
from itertools import cycle, islice
from pathlib import Path

import pytest
from doc_examples import assert_examples_pass

import postagger

spacy = pytest.importorskip("spacy")

from postagger.spacy import Tokenizer  # noqa: E402

ROOT = Path(__file__).parents[1]
TEXT = "我的朋友买了蓝鲸云盘。"


def create_pipeline(**settings):
    return spacy.blank("zh", config={"nlp": {"tokenizer": {"@tokenizers": "postagger.Tokenizer", **settings}}})


def get_annotations(doc):
    return [(token.text, token.tag_, token.pos_) for token in doc]


@pytest.fixture(scope="module")
def nlp():
    return create_pipeline()


@pytest.fixture(scope="module")
def unmapped_tagger():
    """Its tags have no mapping to UPOS."""
    sentences = postagger.read_corpus(ROOT / "corpora" / "sample_dev.txt")
    return postagger.train([[(word, f"T{tag}") for word, tag in sentence] for sentence in sentences], max_iter=3)


def test_tokens_have_the_models_tag_and_upos(nlp):
    token_pairs = zip(postagger.tag(TEXT), postagger.load(tagset="upos").tag(TEXT), strict=True)
    assert get_annotations(nlp(TEXT)) == [(word, tag, upos) for (word, tag), (_, upos) in token_pairs]


@pytest.mark.parametrize(
    "text",
    [
        "",
        " ",
        "  我",
        "我 ",
        "我  的 \t书\r\n\n",
        "\ufeff我\u200b的\x00书\u3000😀",
        "我买了 3 本书。 \n" * 2000,
    ],
    ids=range(7),
)
def test_the_text_is_kept_exactly(nlp, text):
    doc = nlp(text)
    assert doc.text == text
    assert [(token.text, token.tag_, token.idx) for token in doc if token.pos_ != "SPACE"] == [
        (token.word, token.tag, token.start) for token in postagger.load().analyze(text)
    ]


def test_whitespace_follows_spacys_convention(nlp):
    text = " red  green blue\n"
    tokens, expected = nlp(text), spacy.blank("en")(text)
    assert [(t.text, t.whitespace_) for t in tokens] == [(t.text, t.whitespace_) for t in expected]
    assert get_annotations(tokens)[0] == (" ", "_SP", "SPACE")


def test_a_users_tag_is_x_unless_it_has_a_mapping():
    nlp = create_pipeline()
    for tag, upos in [("product", "X"), ("nz", "PROPN"), ("NOUN", "NOUN")]:
        nlp.tokenizer.tagger.add_word("蓝鲸云盘", tag)
        assert ("蓝鲸云盘", tag, upos) in get_annotations(nlp(TEXT))


def test_a_model_without_a_upos_mapping_still_gives_tags(unmapped_tagger):
    nlp = spacy.blank("zh")
    nlp.tokenizer = Tokenizer(nlp.vocab, unmapped_tagger)
    assert get_annotations(nlp(TEXT)) == [(word, tag, "") for word, tag in unmapped_tagger.tag(TEXT)]


def test_a_serialized_pipeline_needs_no_model_or_dictionary_file(unmapped_tagger, tmp_path):
    model, words = tmp_path / "my.model", tmp_path / "words.txt"
    unmapped_tagger.save(model)
    words.write_text("蓝鲸云盘 product\n", encoding="utf-8")
    nlp = create_pipeline(model=str(model), user_dict=str(words))
    expected = get_annotations(nlp(TEXT))
    assert ("蓝鲸云盘", "product", "") in expected
    nlp.to_disk(tmp_path / "pipeline")
    model.unlink()
    words.unlink()
    copies = (
        spacy.load(tmp_path / "pipeline"),
        create_pipeline().from_bytes(nlp.to_bytes()),
        pickle.loads(pickle.dumps(nlp)),
    )
    for copy in copies:
        assert get_annotations(copy(TEXT)) == expected
        assert copy(TEXT).vocab is copy.vocab


@pytest.mark.parametrize(
    "text",
    [
        "书",
        "我的书",
        " \n我的书。 \n",
        "他说：“好！”我读过《谁动了？》。  没有标点\n\n好",
        "看 http://a.com/?q=1 吧！😀 真的？",
    ],
)
def test_sentences_are_those_of_split_sentences(nlp, text):
    assert [sentence.text.strip() for sentence in nlp(text).sents] == postagger.split_sentences(text)


def test_a_later_component_can_add_sentence_starts():
    nlp = create_pipeline()
    nlp.add_pipe("sentencizer", config={"punct_chars": ["；"]})
    assert [sentence.text for sentence in nlp("我来了；他走了。好。").sents] == ["我来了；", "他走了。", "好。"]


def test_pipe_is_lazy_and_equals_calls(nlp):
    texts = [TEXT, "", "New  York\n"]
    documents = islice(nlp.tokenizer.pipe(cycle(texts), batch_size=2), 3)
    assert list(map(get_annotations, documents)) == [get_annotations(nlp(text)) for text in texts]


def test_tags_and_words_outlive_a_memory_zone(nlp):
    expected, pipeline = get_annotations(nlp(TEXT + "\n")), create_pipeline()
    for _ in range(2):
        with pipeline.memory_zone():
            assert get_annotations(pipeline(TEXT + "\n")) == expected
        assert "朋友" not in pipeline.vocab.strings
    assert get_annotations(pipeline(TEXT + "\n")) == expected


def test_later_components_keep_the_tags():
    nlp = create_pipeline()
    nlp.add_pipe("sentencizer")
    nlp.initialize()
    [doc] = nlp.pipe([TEXT * 2])
    assert [sentence.text for sentence in doc.sents] == [TEXT, TEXT]
    assert get_annotations(doc)[0] == ("我", "r", "PRON")


@pytest.mark.skipif(
    not entry_points(group="spacy_tokenizers", name="postagger.Tokenizer"),
    reason="postagger is not installed",
)
def test_a_new_process_loads_the_pipeline_with_no_import(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    code = "import spacy, sys; assert spacy.load(sys.argv[1])('\\u6211')[0].pos_ == 'PRON'"
    subprocess.run([sys.executable, "-c", code, tmp_path], check=True)


def test_a_missing_extra_names_the_install_command():
    code = "import sys; sys.modules['spacy'] = None; import postagger.spacy"
    process = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert process.stderr.strip().endswith('pip install ".[spacy]"')


def test_documented_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert_examples_pass("spaCy")
