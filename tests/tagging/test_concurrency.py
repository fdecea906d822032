"""One tagger among threads and processes."""

import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from random import Random

import pytest

import postagger


@pytest.fixture
def short_switch_interval():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(interval)


def test_threads_get_what_one_thread_gets(execution_mode, short_switch_interval, generate_fuzz_text):
    random, tagger = Random(17), postagger.load()
    texts = [generate_fuzz_text(random, 15) for _ in range(100)]

    def run_all_methods(text):
        return tagger.tag(text), tagger.analyze(text), tagger.tag_words(text.split())

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(run_all_methods, texts)) == list(map(run_all_methods, texts))


def test_words_can_be_added_while_other_threads_tag(set_compiled, short_switch_interval):
    set_compiled(True)
    tagger = postagger.load()
    entries = [(f"云{chr(0x5000 + number)}杉板", f"T{number % 300}") for number in range(600)]
    text = " ".join(word for word, _ in entries[::10])
    tagger.add_word("明天出发", "OURS")

    def add_and_tag(entry):
        tagger.add_word(*entry)
        pairs = tagger.tag(f"{entry[0]} {text} 明天出发")
        assert "".join(word for word, _ in pairs[1:-1]) == text.replace(" ", "")
        return pairs[0], pairs[-1]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(add_and_tag, entries)) == [(entry, ("明天出发", "OURS")) for entry in entries]
    assert tagger.tag(" ".join(word for word, _ in entries)) == entries


def test_unfinished_iterators_do_not_disturb_each_other(default_tagger):
    first, second = "他把门锁好。\n" * 5000, "我们明天出发。\n" * 5000
    together = [
        (a.tags.tolist(), b.tags.tolist())
        for a, b in zip(default_tagger.iter_spans(first), default_tagger.iter_spans(second), strict=False)
    ]
    apart = [[spans.tags.tolist() for spans in default_tagger.iter_spans(text)] for text in (first, second)]
    assert together == list(zip(*apart, strict=False))


def test_a_tagger_goes_to_a_spawned_process_with_its_settings():
    tagger, text = postagger.load(tagset="upos", join_names=False), "记者王小明买了云杉板。"
    tagger.add_word("云杉板", "MAT")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(tagger.analyze, text).result() == tagger.analyze(text)
