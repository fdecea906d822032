"""Kernels check no bounds once compiled, so a file must be refused unless they would stay within its arrays."""

import copy
import struct
import zlib
from pathlib import Path
from random import Random
from zipfile import ZipFile

import numpy as np
import pytest

import postagger
from postagger import ModelError, PostaggerError, Tagger
from postagger.io import model_container
from postagger.io.model_format import TAGGER_KIND
from postagger.model.training_records import TrainingRecords, store_training_records
from postagger.model.weights import SCORE_BIAS

TEXT = "他把门锁好，王小明买了3.5把USB锁👩\u200d🔬\n高高兴兴"


@pytest.fixture(scope="module")
def data(sample_tagger):
    return sample_tagger.to_bytes()


def repack_model(tagger, header=None, **arrays):
    """With a checksum that is right."""
    return model_container.pack(TAGGER_KIND, header or tagger.model.header, tagger.model.arrays | arrays)


def try_loading(data):
    try:
        tagger = Tagger.from_bytes(data)
    except PostaggerError:
        return "refused"
    assert all(TEXT[token.start : token.end] == token.word and token.distribution for token in tagger.analyze(TEXT))
    return "tagged"


def test_saving_and_loading_change_nothing(sample_tagger, data, tmp_path):
    sample_tagger.save(tmp_path / "模型")
    loaded = postagger.load(tmp_path / "模型")
    assert loaded.analyze(TEXT) == sample_tagger.analyze(TEXT)
    assert loaded.card == sample_tagger.card
    assert loaded.to_bytes() == data


def test_settings_are_saved_and_can_be_overridden(sample_tagger, tmp_path):
    sample_tagger.with_settings(tagset="upos").save(tmp_path / "m")
    assert postagger.load(tmp_path / "m").tag("他") == [("他", "PRON")]
    assert postagger.load(tmp_path / "m", tagset="native").tag("他") == [("他", "r")]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: b"", "not a postagger model"),
        (lambda data: "他/r 来/v\n".encode() * 9, "not a postagger model"),
        (lambda data: data.replace(b"\r\n", b"\n"), "not a postagger model"),
        (lambda data: data[:12] + struct.pack("<I", model_container.VERSION + 1) + data[16:], "newer.*upgrade"),
        (lambda data: data[:12] + bytes(4) + data[16:], "damaged"),
        (lambda data: data[:24], "damaged"),
        (lambda data: data[:-1], "damaged"),
        (lambda data: data + b"\n", "damaged"),
        (lambda data: data[:-99] + bytes([data[-99] ^ 1]) + data[-98:], "checksum"),
        (lambda data: model_container.pack("maxent", {}, {}), "a maxent model, not a tagger model"),
        (lambda data: model_container.pack(TAGGER_KIND, {}, {}), "damaged"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(data, tmp_path, change, message):
    (tmp_path / "bad.model").write_bytes(change(data))
    with pytest.raises(ModelError, match=rf"bad\.model: .*{message}"):
        postagger.load(tmp_path / "bad.model")


def test_an_unreadable_path_is_refused(tmp_path):
    for path in (tmp_path, tmp_path / "absent", "a\0", 3):
        with pytest.raises(ModelError, match="cannot read"):
            postagger.load(path)


def test_a_truncated_file_is_refused_even_with_a_valid_checksum(data):
    for size in (24, 100, len(data) // 2, len(data) - 64):
        with pytest.raises(ModelError, match="damaged"):
            Tagger.from_bytes(data[:16] + struct.pack("<I", zlib.crc32(data[20:size])) + data[20:size])


def test_modified_arrays_cause_no_out_of_bounds_access(sample_tagger, set_compiled):
    set_compiled(False)
    random, outcomes = np.random.default_rng(14), []
    for name, original in sample_tagger.model.arrays.items():
        limits = np.iinfo(original.dtype)
        changes = [original[:0], original[:-1], np.roll(original, 1), original + 1, original.astype(float)]
        changes += [np.full_like(original, value) for value in (0, limits.max, limits.min)]
        changes.append(original ^ random.integers(0, 4, original.shape, original.dtype))
        for changed in changes:
            outcomes.append(try_loading(repack_model(sample_tagger, **{name: changed})))
    assert min(outcomes.count("tagged"), outcomes.count("refused")) > 30


def test_modified_headers_cause_no_out_of_bounds_access(sample_tagger, set_compiled):
    set_compiled(False)
    original, random, outcomes = sample_tagger.model.header, Random(15), set()
    values = [None, -1, 1e-5, 1e300, float("nan"), "", "x", [], ["x"], [""], [[]], {}, {"他": "X"}, {" ": ""}, True]
    key_paths = [(key,) for key in original]
    key_paths += [(key, inner) for key, value in original.items() if isinstance(value, dict) for inner in value]
    key_paths += [("tags", 0), ("tagger", "templates", 0), ("segmenter", "templates", 0)]
    for *path, last in key_paths:
        extra = ["word[8]", "tag[-5]", "char[-8] & char[8]"] if "templates" in path else []
        for value in [*random.sample(values, 8), *extra]:
            inner = header = copy.deepcopy(original)
            for key in path:
                inner = inner[key]
            inner[last] = value
            outcomes.add(try_loading(repack_model(sample_tagger, header)))
    assert outcomes == {"tagged", "refused"}


def test_weights_whose_sum_could_overflow_are_refused(sample_tagger):
    lanes, items = (sample_tagger.model.arrays[f"tagger.{name}"] for name in ("lanes", "items"))
    with pytest.raises(ModelError, match="sums of weights must be within"):
        Tagger.from_bytes(repack_model(sample_tagger, **{"tagger.lanes": (lanes != 0) * np.uint16(SCORE_BIAS)}))
    with pytest.raises(ModelError, match="must increase"):
        Tagger.from_bytes(repack_model(sample_tagger, **{"tagger.items": items & ~0xFFFE}))


def test_a_base_with_repeated_words_or_features_is_refused(sample_tagger, parse_corpus):
    arrays = sample_tagger.model.arrays
    counts = sample_tagger.model.get_word_counts()
    records = TrainingRecords(counts._replace(words=["他"] * len(counts.words)), sample_tagger.model.fingerprints)
    for change in (store_training_records(records), {"tagger.slots": arrays["tagger.slots"] & (1 << 24) - 1}):
        with pytest.raises(ModelError, match="repeated words or features"):
            postagger.train(parse_corpus("他/r 来/v"), base=Tagger.from_bytes(repack_model(sample_tagger, **change)))


def test_damaged_word_counts_are_refused_when_they_are_read(sample_tagger, sample_corpus):
    model = sample_tagger.model
    counts = model.get_word_counts()
    invalid_labels = TrainingRecords(counts._replace(labels=counts.labels + len(model.tags)), model.fingerprints)
    for change in ({"compressed": model.arrays["compressed"][::-1]}, store_training_records(invalid_labels)):
        with pytest.raises(ModelError, match="damaged"):
            postagger.evaluate(Tagger.from_bytes(repack_model(sample_tagger, **change)), sample_corpus)


def test_the_shipped_model_loads_from_a_zip_file(run_python, tmp_path):
    root = Path(postagger.__file__).parents[1]
    with ZipFile(tmp_path / "code.zip", "w") as archive:
        for path in [*root.glob("postagger/**/*.py"), root / "postagger" / "default.model"]:
            archive.write(path, path.relative_to(root))
    code = (
        "import sys; sys.path.insert(0, sys.argv[1]); import postagger; print(postagger.__file__, postagger.tag('我'))"
    )
    output = run_python(code, tmp_path / "code.zip")
    assert "code.zip" in output and "[('我', 'r')]" in output
