"""Events and model files, valid and corrupt."""

import random
import re
import struct
import zlib

import numpy as np
import pytest

from postagger import PostaggerError
from postagger.errors import CorpusError, ModelError
from postagger.io import model_container
from postagger.maxent import MaxEnt

TEXT = "量词 前=一 后=伞\n量词 前=一 后=锁\n介词 前=他 后=门\n介词 前=一 后=门\n介词\n"
STORED_FIELDS = {
    "labels": ["A", "B"],
    "predicates": ["x", "y"],
    "pair_starts": np.array([0, 2, 3], np.int64),
    "pair_labels": np.array([0, 1, 1], np.int32),
    "weights": np.array([np.log(3), 0, 1000]),
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "file"


def train_on_file(path, data, encoding=None):
    path.write_bytes(data)
    maxent = MaxEnt()
    maxent.load_data(path, encoding=encoding)
    maxent.train(max_iter=5)
    return maxent


def pack_model(kind="maxent", **changes):
    header = STORED_FIELDS | changes
    arrays = {name: header.pop(name) for name in ("pair_starts", "pair_labels", "weights")}
    return model_container.pack(kind, header, arrays)


def corrupt_bytes(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        start, size = rng.randrange(len(data) + 1), rng.choice([1, 1, 2, 8])
        filler = rng.choice([rng.randbytes(size), bytes(rng.choices(b'0129-"[], \n\0\x7f\xff', k=size))])
        data[start : start + rng.choice([size, size, size, size, 0, 40])] = filler
    return bytes(data)


def assert_usable(maxent):
    predicates = [predicate for _, predicate in maxent.weights()]
    assert sum(p for p, _ in maxent.predict(predicates)) == pytest.approx(1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_encoding_and_spacing_change_nothing(path, encoding):
    expected = MaxEnt()
    for line in TEXT.splitlines():
        expected.add_event(line.split()[0], line.split()[1:])
    expected.train(max_iter=5)
    irregular = TEXT.replace(" ", "\t\f ").replace("\n", " \r\n\r\n").rstrip()
    assert train_on_file(path, irregular.encode(encoding)).weights() == expected.weights()


def test_a_label_alone_is_an_event(path):
    maxent = train_on_file(path, b"A x\nB\n")
    assert maxent.labels == ["A", "B"]
    assert [row.empirical for row in maxent.expectations()] == [0.5]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "file: there are no events"),
        (b" \n\n", "file: there are no events"),
        (b"\n" + b"".join(b"%d new\n" % n for n in range(1001)), "file, line 1000: .* 1,000 labels"),
        (b"C new\nC \xff\n", "file, line 2: .* not valid utf-8"),
    ],
    ids=["empty", "blank", "labels", "bytes"],
)
def test_a_bad_file_is_named_and_adds_nothing(path, data, message):
    maxent = train_on_file(path, TEXT.encode())
    before = maxent.labels, maxent.expectations()
    path.write_bytes(data)
    with pytest.raises(PostaggerError, match=message):
        maxent.load_data(path, encoding="utf-8")
    maxent.train(max_iter=5)
    assert (maxent.labels, maxent.expectations()) == before


@pytest.mark.parametrize(
    "event", [("", "x"), ("A B", "x"), (1, "x"), ("A", ["x y"]), ("A", [""]), ("A", b"x"), ("A", None), "Ax"]
)
def test_a_malformed_event_is_refused_with_its_whole_batch(event):
    maxent = MaxEnt()
    with pytest.raises(CorpusError):
        maxent.add_events([("C", "z"), event])
    maxent.add_event("B", "y")
    maxent.train()
    assert maxent.weights() == {("B", "y"): 0}


def test_a_valid_model_loads_and_large_weights_do_not_overflow(path):
    path.write_bytes(pack_model())
    assert MaxEnt.load(path).probabilities(["x", "x y"]) == pytest.approx(np.array([[0.75, 0.25], [0, 1]]))


@pytest.mark.parametrize(
    "change",
    [
        {"kind": "tagger"},
        *({"labels": labels} for labels in ([], ["A"], ["A", "A"], ["A", 1], ["A", "\ud800"], "AB")),
        {"labels": [str(n) for n in range(1001)]},
        *({"predicates": predicates} for predicates in (["x"], ["x", "x"], ["x", "y z"], None)),
        *({"pair_starts": np.array(starts, np.int64)} for starts in ([1, 2, 3], [0, 4, 3], [0, 1, 2])),
        *({"pair_labels": np.array(labels, np.int32)} for labels in ([0, 1, -1], [0, 0, 1], [0, 1])),
        *({"weights": np.array([0, 0, weight])} for weight in (np.nan, np.inf, 1e308, 1)),
    ],
)
def test_an_inconsistent_model_is_refused(path, change):
    path.write_bytes(pack_model(**change))
    with pytest.raises(ModelError):
        MaxEnt.load(path)


def test_corrupt_events_give_a_model_or_an_error(path):
    rng = random.Random(1)
    rejected_count = 0
    for _ in range(100):
        data = corrupt_bytes(TEXT.encode(), rng)
        try:
            maxent = train_on_file(path, data, "utf-8")
        except PostaggerError:
            # Only invalid UTF-8 and control characters justify an error.
            assert re.search("[\0\ufffd]", data.decode(errors="replace"))
            rejected_count += 1
        else:
            lines = [line.split() for line in re.split("[\r\n]", data.decode())]
            assert set(maxent.weights()) == {(line[0], predicate) for line in lines for predicate in line[1:]}
    assert 0 < rejected_count < 100


def test_a_model_loads_only_if_no_byte_changed(path):
    rng, original = random.Random(2), pack_model()
    path.write_bytes(original)
    assert_usable(MaxEnt.load(path))
    for data in {corrupt_bytes(original, rng) for _ in range(300)} - {original}:
        path.write_bytes(data)
        with pytest.raises(ModelError):
            MaxEnt.load(path)


def test_corrupt_models_with_a_valid_checksum_give_a_prediction_or_an_error(path):
    rng, loaded_count = random.Random(2), 0
    for _ in range(1000):
        data = corrupt_bytes(pack_model(), rng)
        path.write_bytes(data[:16] + struct.pack("<I", zlib.crc32(data[20:])) + data[20:])
        try:
            maxent = MaxEnt.load(path)
        except ModelError:
            continue
        assert_usable(maxent)
        loaded_count += 1
    assert 100 < loaded_count < 900  # changes to padding and to weights leave a valid model
