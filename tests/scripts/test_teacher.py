"""Tests scripts/teacher.py with a tiny, randomly initialised encoder."""

import importlib.util
import itertools
import lzma
import runpy
import sys
from pathlib import Path

import pytest

import postagger

SCRIPT = Path(__file__).parents[2] / "scripts" / "teacher.py"
CORPUS = "他/r 把/p 门/n 关上/v 了/u 。/w\n学生/n 买/v 了/u 一/m 把/q 锁/n 。/w\n图书馆/n 有/v 12万/m 本/q CD/nx 。/w\n"
RAW_TEXT = "他把门关上了。\n学生买了一把锁。\n图书馆有12万本CD。\n"


@pytest.fixture(scope="module")
def script():
    for name in ("torch", "transformers", "opencc"):
        pytest.importorskip(name, reason="needs the teacher extra")
    spec = importlib.util.spec_from_file_location("teacher", SCRIPT)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.DEVICE = "cpu"
    return module


@pytest.fixture(scope="module")
def encoder(script, tmp_path_factory):
    directory = tmp_path_factory.mktemp("encoder")
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set(RAW_TEXT.lower()) - {"\n"})]
    config = script.transformers.BertConfig(
        vocab_size=len(tokens), hidden_size=32, num_hidden_layers=2, num_attention_heads=2, intermediate_size=32
    )
    script.torch.manual_seed(0)
    script.transformers.BertModel(config).save_pretrained(directory)
    (directory / "vocab.txt").write_text("\n".join(tokens), "utf-8")
    return directory


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "corpus.txt"
    path.write_text(CORPUS, "utf-8")
    return path


@pytest.fixture(scope="module")
def run_command(script):
    return lambda *arguments: script.main(list(map(str, arguments)))


@pytest.fixture(scope="module")
def run_training(run_command, encoder, corpus):
    def run(directory, *options):
        return run_command("train", corpus, "-o", directory, "--encoder", encoder, "--learning-rate", 0.005, *options)

    return run


@pytest.fixture(scope="module")
def teacher_directory(run_training, tmp_path_factory):
    directory = tmp_path_factory.mktemp("teacher")
    assert run_training(directory, "--epochs", 80) == 0
    return directory


@pytest.fixture
def label_text(run_command, teacher_directory, tmp_path):
    def label(text):
        (tmp_path / "raw.txt").write_text(text, "utf-8")
        assert run_command("label", teacher_directory, tmp_path / "raw.txt", "--output-dir", tmp_path / "out") == 0
        return postagger.read_corpus(tmp_path / "out")

    return label


def record_calls(monkeypatch, module, name, interrupt_at=None):
    """Record the arguments of each call, and raise KeyboardInterrupt in the call with index `interrupt_at`."""
    calls, function = [], getattr(module, name)

    def wrapper(*arguments):
        calls.append(arguments)
        if len(calls) - 1 == interrupt_at:
            raise KeyboardInterrupt
        return function(*arguments)

    monkeypatch.setattr(module, name, wrapper)
    return calls


def test_missing_dependency_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(SystemExit, match=r'pip install "\.\[teacher\]"'):
        runpy.run_path(str(SCRIPT))


def test_folding_maps_each_character_to_one(script):
    assert "".join(map(script.fold_character, "Ａb７學“”—…，㎏")) == "ab7学「」─⋯,㎏"


def test_viterbi_matches_exhaustive_search(script):
    torch, tag_count, length = script.torch, 2, 4
    torch.manual_seed(0)
    scores = torch.randn(20, length + 1, 4 * tag_count)
    constraints = torch.randint(3, (20, length + 1))
    constraints[:, -1] = script.REQUIRED

    def is_valid(path, row_constraints):
        positions = "".join("BMES"[label // tag_count] for label in path)
        for index in range(1, length):
            is_start = positions[index] in "BS"
            if is_start != (positions[index - 1] in "ES"):
                return False
            if row_constraints[index] == (script.FORBIDDEN if is_start else script.REQUIRED):
                return False
            if not is_start and path[index] % tag_count != path[index - 1] % tag_count:
                return False
        return positions[0] in "BS" and positions[-1] in "ES"

    paths = script.decode_viterbi(scores, constraints)
    for path, row_scores, row_constraints in zip(paths, scores.tolist(), constraints.tolist(), strict=True):
        candidates = itertools.product(range(4 * tag_count), repeat=length)
        expected = max(
            (candidate for candidate in candidates if is_valid(candidate, row_constraints)),
            key=lambda candidate: sum(row_scores[index][label] for index, label in enumerate(candidate)),
        )
        assert tuple(path[:length]) == expected


def test_windows_end_after_a_sentence_or_else_a_clause(script, monkeypatch):
    monkeypatch.setattr(script, "WINDOW_LENGTH", 5)
    windows = list(script.split_windows("一。二，三四五六七八九", list(range(11))))
    assert windows == [("一。", [0, 1]), ("二，", [2, 3]), ("三四五六七", [4, 5, 6, 7, 8]), ("八九", [9, 10])]


def test_weights_set_the_passes_over_each_corpus(script):
    corpora = [[script.Window(character, [0])] * 10 for character in "甲乙"]
    arguments = script.create_parser().parse_args(["train", "a", "b", "-o", "c", "--weights=2.5,0.3", "--epochs=2"])
    text = "".join(window.text for batch in script.sample_batches(corpora, arguments) for window in batch)
    assert (text.count("甲"), text.count("乙")) == (50, 6)


def test_f1_compares_spans_and_tags(script):
    expected = [[("他", "r"), ("关上", "v"), ("门", "n")]]
    predicted = [[("他", "r"), ("关", "v"), ("上", "v"), ("门", "q")]]
    assert script.compute_f1(expected, predicted) == pytest.approx((400 / 7, 200 / 7))


def test_labelling_reproduces_the_training_corpus_from_xz(run_command, teacher_directory, tmp_path):
    (tmp_path / "raw.txt.xz").write_bytes(lzma.compress(f"\n{RAW_TEXT}".encode()))
    assert run_command("label", teacher_directory, tmp_path / "raw.txt.xz", "--output-dir", tmp_path / "out") == 0
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["raw.txt"]
    assert (tmp_path / "out" / "raw.txt").read_text("utf-8") == f"\n{CORPUS}"


def test_eval_prints_both_scores(run_command, teacher_directory, tmp_path, capsys):
    (tmp_path / "gold.txt").write_text("他/r 把/p 门/v 关上/v 了/u 。/w\n", "utf-8")
    assert run_command("eval", teacher_directory, tmp_path / "gold.txt") == 0
    assert "segmentation F1 100.00, joint F1 83.33" in capsys.readouterr().out


def test_whitespace_is_a_boundary(label_text):
    assert [word for word, _ in label_text("学 生买了一把锁。")[0]][:2] == ["学", "生"]


def test_non_han_text_follows_postaggers_rules(label_text):
    (sentence,) = label_text("他把https://example.org/a?b=1关上👩‍🔬了Wi-Fi 12.5%。")
    assert {("https://example.org/a?b=1", "nx"), ("👩‍🔬", "w"), ("Wi-Fi", "nx"), ("12.5%", "m")} <= set(sentence)


def test_rule_tags_outside_the_teachers_tag_set_are_not_used(label_text):
    assert postagger.tag("9:05") == [("9:05", "t")]
    ((word, tag),) = label_text("9:05")[0]
    assert word == "9:05"
    assert tag != "t"


def test_long_line_keeps_every_character_and_atomic_token(label_text):
    url = "https://example.org/" + "a" * 700
    text = f"{'他把门关上了。' * 100}{'图书馆' * 300}{url}学生"
    (sentence,) = label_text(text)
    assert "".join(word for word, _ in sentence) == text
    assert (url, "nx") in sentence


def test_frozen_layers_are_not_updated(script, run_training, encoder, tmp_path):
    assert run_training(tmp_path, "--frozen-layers", 1) == 0
    before = script.transformers.AutoModel.from_pretrained(encoder).state_dict()
    after = script.load_teacher(tmp_path).network.base_model.state_dict()
    changed = [name for name, tensor in after.items() if not tensor.equal(before[name])]
    assert {name[: len("encoder.layer.1")] for name in changed} == {"encoder.layer.1"}


def test_resumed_training_equals_uninterrupted_training(script, run_training, tmp_path, monkeypatch, capsys):
    assert run_training(tmp_path / "expected", "--epochs", 6) == 0
    monkeypatch.setattr(script, "CHECKPOINT_INTERVAL_SECONDS", 0)
    calls = record_calls(monkeypatch, script, "compute_loss", interrupt_at=3)
    assert run_training(tmp_path / "resumed", "--epochs", 6) == 130
    assert run_training(tmp_path / "resumed", "--epochs", 7) == 1
    assert "made with other epochs" in capsys.readouterr().err
    assert run_training(tmp_path / "resumed", "--epochs", 6) == 0
    assert len(calls) == 6 + 1
    expected, resumed = (script.load_teacher(tmp_path / name).network.state_dict() for name in ("expected", "resumed"))
    script.torch.testing.assert_close(resumed, expected)
    assert [path.name for path in (tmp_path / "resumed").iterdir()] == ["teacher.pt"]


def test_labelling_resumes_at_the_interrupted_chunk(script, run_command, teacher_directory, tmp_path, monkeypatch):
    (tmp_path / "raw.txt").write_text(RAW_TEXT, "utf-8")
    monkeypatch.setattr(script, "CHUNK_LINE_COUNT", 1)
    calls = record_calls(monkeypatch, script, "label_lines", interrupt_at=1)
    command = ("label", teacher_directory, tmp_path / "raw.txt", "--output-dir", tmp_path / "out")
    assert run_command(*command) == 130
    assert not (tmp_path / "out" / "raw.txt").exists()
    assert run_command(*command) == 0
    assert run_command(*command) == 0
    assert [lines[0][0] for _, _, lines in calls] == ["他", "学", "学", "图"]
    assert (tmp_path / "out" / "raw.txt").read_text("utf-8") == CORPUS


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--weights", "1,2"], "--weights has 2 values for 1 corpora"),
        (["--frozen-layers", "3"], "the encoder has 2 layers"),
        (["--encoder", SCRIPT.parent], "cannot load --encoder"),
    ],
)
def test_training_rejects_invalid_options(run_training, tmp_path, capsys, options, message):
    assert run_training(tmp_path, *options) == 1
    assert message in capsys.readouterr().err


def test_training_does_not_overwrite_a_teacher(run_training, teacher_directory, capsys):
    assert run_training(teacher_directory) == 1
    assert "teacher.pt exists" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.txt", "--output-dir", "out"], "absent.txt is not a file"),
        (["raw.txt", "--output-dir", "."], "would be its own output"),
        (["raw.txt", "raw.txt.xz", "--output-dir", "out"], "would both be written"),
        (["raw.txt", "--output-dir", "out"], "--encoding"),
        (["raw.txt.xz", "--output-dir", "out"], "invalid xz file"),
    ],
)
def test_labelling_rejects_invalid_input(
    run_command, teacher_directory, tmp_path, monkeypatch, capsys, arguments, message
):
    monkeypatch.chdir(tmp_path)
    for name in ("raw.txt", "raw.txt.xz"):
        Path(name).write_text(RAW_TEXT, "gbk")
    assert run_command("label", teacher_directory, *arguments) == 1
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(("name", "message"), [("checkpoint.pt", "has no teacher.pt"), ("teacher.pt", "is corrupt")])
def test_unusable_teacher_is_an_error(run_command, corpus, tmp_path, capsys, name, message):
    (tmp_path / name).write_bytes(b"PK\x03\x04truncated")
    assert run_command("eval", tmp_path, corpus) == 1
    assert message in capsys.readouterr().err
