"""Runs a peer as a process of its own: `python benchmarks/peers.py FUNCTION ARGUMENT...`."""

import sys
import time
from collections.abc import Callable, Iterable, Sequence
lazy from pathlib import Path

lazy import pycrfsuite
lazy import rjieba
lazy from jieba import posseg
lazy from ltp_extension.perceptron import Algorithm, CWSTrainer, POSTrainer

lazy from postagger import read_corpus


def _extract_crfsuite_features(words: Sequence[str]) -> list[list[str]]:
    """Return 16 features for each word."""
    padded = ["<s>", "<s>", *words, "</s>", "</s>"]
    return [
        [
            *("bias", f"w={word}", f"-1={left}", f"+1={right}", f"-2={padded[index]}", f"+2={padded[index + 4]}"),
            *(f"-1,0={left}|{word}", f"0,+1={word}|{right}", f"-1s={left[-1:]}", f"+1p={right[:1]}"),
            *(f"p1={word[:1]}", f"p2={word[:2]}", f"s1={word[-1:]}", f"s2={word[-2:]}"),
            *(f"length={min(len(word), 5)}", f"digit={word[0].isdigit()}"),
        ]
        for index, (left, word, right) in enumerate(zip(padded[1:], words, padded[3:], strict=False))
    ]


def train_crfsuite(corpus_path: str, model_path: str) -> None:
    """Print the seconds spent in CRFsuite's own training loop."""
    trainer = pycrfsuite.Trainer(algorithm="ap", params={"max_iterations": 10, "epsilon": 0}, verbose=False)
    for sentence in read_corpus(corpus_path):
        trainer.append(_extract_crfsuite_features([word for word, _ in sentence]), [tag for _, tag in sentence])
    start = time.perf_counter()
    trainer.train(model_path)
    print(time.perf_counter() - start)


def load_crfsuite(model_path: str) -> Callable[[Sequence[str]], Iterable[tuple[str, str]]]:
    tagger = pycrfsuite.Tagger()
    tagger.open(model_path)
    return lambda words: zip(words, tagger.tag(_extract_crfsuite_features(words)), strict=True)


def train_ltp(corpus_path: str, output_directory: str) -> None:
    corpus = read_corpus(corpus_path)
    tags = sorted({tag for sentence in corpus for _, tag in sentence})
    for name, trainer, token_format in (("cws", CWSTrainer(), "{}"), ("pos", POSTrainer(tags), "{}/{}")):
        data_path = Path(output_directory, f"{name}.txt")
        lines = (" ".join(token_format.format(*pair) for pair in sentence) + "\n" for sentence in corpus)
        data_path.write_text("".join(lines), "utf-8")
        trainer.load_train_data(str(data_path))
        # It segments two points better with Pa than with its default algorithm, and pruning would cost it accuracy.
        trainer.algorithm, trainer.compress, trainer.epoch, trainer.verbose = Algorithm("Pa"), False, 10, False
        trainer.train().save(str(data_path.with_suffix(".bin")))


def tag_file_with_rjieba(input_path: str, output_path: str) -> None:
    with Path(input_path).open(encoding="utf-8") as lines, Path(output_path).open("w", encoding="utf-8") as output:
        for line in lines:
            output.write(" ".join([f"{word}/{tag}" for word, tag in rjieba.tag(line.rstrip("\n"))]) + "\n")


def tag_with_jieba(text: str) -> None:
    print(*posseg.lcut(text))


def tag_with_rjieba(text: str) -> None:
    print(*map("/".join, rjieba.tag(text)))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
