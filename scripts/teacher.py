"""Fine-tunes a transformer on an annotated corpus, and labels raw text with it. See docs/teacher.md."""

import argparse
import hashlib
import lzma
import math
import os
import pickle
import random
import re
import shutil
import sys
import time
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import accumulate, batched, pairwise
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from tqdm import tqdm

import postagger
from postagger import PostaggerError

try:
    import opencc
    import torch
    import transformers
except ImportError as import_error:
    raise SystemExit(f'error: {import_error}; install the teacher extra: pip install ".[teacher]"') from None

type Sentence = Sequence[tuple[str, str]]
type Tensor = Any  # torch.Tensor; torch is absent where mypy runs

DEFAULT_ENCODER = "google-bert/bert-base-chinese"
MODEL_FILE, CHECKPOINT_FILE = "teacher.pt", "checkpoint.pt"
CHECKPOINT_INTERVAL_SECONDS = 300
CHUNK_LINE_COUNT = 5000  # lines labelled between two writes
WINDOW_LENGTH = 254  # characters in one encoder input
INFERENCE_BATCH_SIZE = 16384 if torch.cuda.is_available() else 2048  # characters
CLASSIFIER_RATE_FACTOR = 10
WARMUP_FRACTION = 0.06
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"

# A character's label is position * len(tags) + tag index.
BEGIN, MIDDLE, END, SINGLE = range(4)
IGNORED_LABEL = -100
# The constraint on the word boundary before a character.
FREE, REQUIRED, FORBIDDEN = range(3)

HAN = re.compile("[〇○々\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]")
# Numbers and connectors, which may form a word with adjacent Han characters: 12万, 马克·吐温.
JOINABLE = re.compile(r"[\W\d]*\d[\W\d]*|[·•‧・\-－—/／.．×]")
# bert-base-chinese has no tokens for the keys.
PUNCTUATION_VARIANTS = dict(zip("“”‘’—―–…", "「」『』──-⋯", strict=True))
SIMPLIFIER = opencc.OpenCC("t2s")


class Window(NamedTuple):
    """One encoder input. `values` has a label (training) or a boundary constraint (labelling) for each character."""

    text: str
    values: list[int]


class Teacher:
    """An encoder with one token a character, and a softmax over (B/M/E/S, tag)."""

    def __init__(self, network: Any, vocabulary: dict[str, int], tags: list[str]) -> None:
        self.network, self.vocabulary, self.tags = network.to(DEVICE), vocabulary, tags

    def encode_texts(self, texts: Sequence[str]) -> Tensor:
        """Return token IDs, [text, character], with [CLS], [SEP] and padding."""
        unknown, first, last, padding = (self.vocabulary[name] for name in ("[UNK]", "[CLS]", "[SEP]", "[PAD]"))
        rows = [[first, *(self.vocabulary.get(fold_character(item), unknown) for item in text), last] for text in texts]
        return pad_rows(rows, padding)

    def compute_logits(self, token_ids: Tensor) -> Tensor:
        """Return logits, [text, character, label]. Each row has at least one padding character."""
        use_bfloat16 = DEVICE == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
        with torch.autocast(DEVICE, torch.bfloat16, enabled=use_bfloat16):
            output = self.network(token_ids, attention_mask=token_ids != self.vocabulary["[PAD]"])
        return output.logits[:, 1:].float()

    def predict_labels(self, windows: Sequence[Window]) -> list[list[int]]:
        """Return the best labels of each window that satisfy its boundary constraints."""
        self.network.eval()
        labels: list[list[int]] = [[] for _ in windows]
        for indices in group_by_length(windows, INFERENCE_BATCH_SIZE):
            with torch.inference_mode():
                logits = self.compute_logits(self.encode_texts([windows[index].text for index in indices]))
                constraints = pad_rows([[*windows[index].values, REQUIRED] for index in indices], REQUIRED)
                paths = decode_viterbi(logits.log_softmax(-1), constraints)
            for index, path in zip(indices, paths, strict=True):
                labels[index] = path[: len(windows[index].text)]
        return labels


@cache
def fold_character(character: str) -> str:
    """Fold width, case, script and punctuation variants to one character."""
    folded = PUNCTUATION_VARIANTS.get(character) or unicodedata.normalize("NFKC", character).lower()
    if HAN.match(folded):
        folded = SIMPLIFIER.convert(folded)
    return folded if len(folded) == 1 else character


def pad_rows(rows: Sequence[list[int]], padding: int) -> Tensor:
    width = max(map(len, rows))
    return torch.tensor([row + [padding] * (width - len(row)) for row in rows], device=DEVICE)


def split_windows(text: str, values: list[int]) -> Iterator[Window]:
    """Split `text` into windows of at most WINDOW_LENGTH, after a sentence or a clause where possible."""
    start = 0
    while start < len(text):
        end = start + WINDOW_LENGTH
        if end < len(text):
            candidates = (max(text.rfind(mark, start, end) for mark in marks) for marks in ("。！？!?", "，；、,;"))
            end = next((index + 1 for index in candidates if index >= start), end)
        yield Window(text[start:end], values[start:end])
        start = end


def group_by_length(windows: Sequence[Window], batch_size: int) -> list[list[int]]:
    """Group the indices of `windows` into batches of at most `batch_size` characters, padding included."""
    batches: list[list[int]] = []
    for index in sorted(range(len(windows)), key=lambda index: len(windows[index].text)):
        if not batches or (len(batches[-1]) + 1) * len(windows[index].text) > batch_size:
            batches.append([])
        batches[-1].append(index)
    return batches


def decode_viterbi(log_probabilities: Tensor, constraints: Tensor) -> list[list[int]]:
    """Return the best label sequences in which each word is S or B M* E with one tag.

    `log_probabilities` is [row, character, label] and `constraints` is [row, character]. The first character
    starts a word, and a row must end with a padding character whose boundary is REQUIRED.
    """
    emissions = log_probabilities.unflatten(-1, (4, -1)).clone()  # [row, character, position, tag]
    row_count, length, _, tag_count = emissions.shape
    emissions[:, 0, MIDDLE:SINGLE] = -math.inf
    emissions[:, 1:, MIDDLE:SINGLE].masked_fill_((constraints[:, 1:] == REQUIRED)[..., None, None], -math.inf)
    emissions[:, 1:, BEGIN::SINGLE].masked_fill_((constraints[:, 1:] == FORBIDDEN)[..., None, None], -math.inf)
    tag_indices = torch.arange(tag_count, device=emissions.device)
    scores, backpointers = emissions[:, 0], []
    for index in range(1, length):
        # B and S follow E or S of any tag; M and E follow B or M of the same tag.
        closed_score, closed_label = scores[:, END:].flatten(1).max(1, keepdim=True)
        open_score, open_position = scores[:, :END].max(1)
        closed_score = closed_score.expand(row_count, tag_count)
        closed_label = (closed_label + END * tag_count).expand(row_count, tag_count)
        open_label = open_position * tag_count + tag_indices
        scores = torch.stack([closed_score, open_score, open_score, closed_score], 1) + emissions[:, index]
        backpointers.append(torch.cat([closed_label, open_label, open_label, closed_label], 1))
    path = [scores.flatten(1).argmax(1, keepdim=True)]
    for backpointer in reversed(backpointers):
        path.append(backpointer.gather(1, path[-1]))
    paths: list[list[int]] = torch.cat(path[::-1], 1).tolist()
    return paths


def derive_constraints(tokens: Sequence[postagger.Token]) -> list[int]:
    """Return the boundary constraint before each character of `tokens`, which are postagger's analysis of a line."""
    constraints = []
    previous_end, previous_is_han, previous_is_isolated = -1, False, False
    for token in tokens:
        is_han = [HAN.match(character) is not None for character in token.word]
        is_isolated = not any(is_han) and not JOINABLE.fullmatch(token.word)
        is_required = token.start != previous_end or is_isolated or previous_is_isolated
        constraints.append(REQUIRED if is_required or not (previous_is_han or is_han[0]) else FREE)
        constraints += [FREE if left or right else FORBIDDEN for left, right in pairwise(is_han)]
        previous_end, previous_is_han, previous_is_isolated = token.end, is_han[-1], is_isolated
    return constraints


def label_lines(teacher: Teacher, tagger: postagger.Tagger, lines: Sequence[str]) -> list[Sentence]:
    """Return the (word, tag) pairs of each line. `tagger` decides the boundaries and tags of non-Han text."""
    analyses = [tagger.analyze(line) for line in lines]
    inputs = [Window("".join(token.word for token in tokens), derive_constraints(tokens)) for tokens in analyses]
    windows = [window for line in inputs for window in split_windows(*line)]
    predictions = (label for labels in teacher.predict_labels(windows) for label in labels)
    sentences: list[Sentence] = []
    for tokens, (text, constraints) in zip(analyses, inputs, strict=True):
        labels = [divmod(next(predictions), len(teacher.tags)) for _ in text]
        starts = [
            index
            for index, (position, _) in enumerate(labels)
            # Every window starts with B or S, even inside an atomic token that is longer than a window.
            if position in (BEGIN, SINGLE) and constraints[index] != FORBIDDEN
        ]
        spans = pairwise(accumulate((len(token.word) for token in tokens), initial=0))
        rule_tags = {
            span: token.tag
            for span, token in zip(spans, tokens, strict=True)
            if not HAN.search(token.word) and token.tag in teacher.tags
        }
        sentences.append(
            [
                (text[start:end], rule_tags.get((start, end), teacher.tags[labels[start][1]]))
                for start, end in pairwise([*starts, len(text)])
            ]
        )
    return sentences


def encode_sentence(sentence: Sentence, tags: list[str]) -> Iterator[Window]:
    """Convert an annotated sentence to windows with a label for each character."""
    text, labels = "", []
    for word, tag in sentence:
        if characters := "".join(word.split()):
            positions = [SINGLE] if len(characters) == 1 else [BEGIN, *[MIDDLE] * (len(characters) - 2), END]
            labels += [position * len(tags) + tags.index(tag) for position in positions]
            text += characters
    return split_windows(text, labels)


def sample_batches(corpora: list[list[Window]], arguments: argparse.Namespace) -> list[list[Window]]:
    """Return the batches of all epochs. A corpus's weight is how often an epoch has each window, on average."""
    generator = random.Random(arguments.seed)
    batches = []
    for _ in range(arguments.epochs):
        windows = []
        for corpus, weight in zip(corpora, arguments.weights, strict=True):
            windows += corpus * int(weight) + generator.sample(corpus, math.ceil(weight % 1 * len(corpus)))
        generator.shuffle(windows)
        groups = group_by_length(windows, arguments.batch_size)
        generator.shuffle(groups)
        batches += [[windows[index] for index in group] for group in groups]
    return batches


def create_teacher(encoder: str, tags: list[str]) -> Teacher:
    try:
        vocabulary = transformers.AutoTokenizer.from_pretrained(encoder).get_vocab()
        network = transformers.AutoModelForTokenClassification.from_pretrained(
            encoder, num_labels=4 * len(tags), dtype=torch.float32
        )
    except (OSError, ValueError) as error:
        raise PostaggerError(f"cannot load --encoder {encoder}: {error}") from error
    if not {"[UNK]", "[CLS]", "[SEP]", "[PAD]", "[MASK]"} <= vocabulary.keys():
        raise PostaggerError(f"--encoder {encoder} does not have a BERT vocabulary; try {DEFAULT_ENCODER}")
    return Teacher(network, vocabulary, tags)


def create_optimizer(network: Any, arguments: argparse.Namespace) -> Any:
    """Freeze the lower layers, and return AdamW with a `peak_rate` for each layer that is trained."""
    layer_count = network.config.num_hidden_layers
    if arguments.frozen_layers > layer_count:
        raise PostaggerError(f"--frozen-layers is {arguments.frozen_layers}, but the encoder has {layer_count} layers")
    groups: dict[float, list[Tensor]] = {}
    for name, parameter in network.named_parameters():
        layer = re.search(r"\.layer\.(\d+)\.", name)
        depth = int(layer[1]) + 1 if layer else 0  # the embeddings have depth 0
        if name.startswith("classifier."):
            groups.setdefault(CLASSIFIER_RATE_FACTOR, []).append(parameter)
        elif arguments.frozen_layers and depth <= arguments.frozen_layers:
            parameter.requires_grad = False
        else:
            groups.setdefault(arguments.layer_decay ** (layer_count - depth), []).append(parameter)
    return torch.optim.AdamW(
        [{"params": group, "peak_rate": arguments.learning_rate * factor} for factor, group in groups.items()],
        fused=True,
    )


def compute_loss(teacher: Teacher, batch: list[Window], mask_rate: float) -> Tensor:
    """Return the cross-entropy of `batch`, with a fraction `mask_rate` of its characters replaced by [MASK]."""
    token_ids = teacher.encode_texts([window.text for window in batch])
    labels = pad_rows([[*window.values, IGNORED_LABEL] for window in batch], IGNORED_LABEL)
    is_masked = (torch.rand(labels.shape, device=DEVICE) < mask_rate) & (labels != IGNORED_LABEL)
    token_ids[:, 1:].masked_fill_(is_masked, teacher.vocabulary["[MASK]"])
    logits = teacher.compute_logits(token_ids)
    return torch.nn.functional.cross_entropy(logits.flatten(0, 1), labels.flatten(), ignore_index=IGNORED_LABEL)


@contextmanager
def open_atomic(path: Path) -> Iterator[BinaryIO]:
    """Open a hidden temporary file that replaces `path` on success."""
    temporary_path = path.with_name(f".{path.name}.tmp")
    try:
        with temporary_path.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        temporary_path.replace(path)
    finally:
        temporary_path.unlink(missing_ok=True)


def save_state(path: Path, **state: Any) -> None:
    with open_atomic(path) as file:
        torch.save(state, file)


def load_state(path: Path) -> Any:
    try:
        return torch.load(path, map_location="cpu", weights_only=True)
    except (RuntimeError, EOFError, pickle.UnpicklingError) as error:
        raise PostaggerError(f"{path} is corrupt; delete it and run `train` again") from error


def load_teacher(directory: Path) -> Teacher:
    if not (directory / MODEL_FILE).is_file():
        raise PostaggerError(f"{directory} has no {MODEL_FILE}; run `train -o {directory}` to completion first")
    state = load_state(directory / MODEL_FILE)
    config = transformers.AutoConfig.for_model(**state["config"])
    network = transformers.AutoModelForTokenClassification.from_config(config)
    network.load_state_dict(state["network"])
    return Teacher(network, state["vocabulary"], state["tags"])


def train_teacher(arguments: argparse.Namespace) -> None:
    """Run the `train` command."""
    model_path, checkpoint_path = arguments.output / MODEL_FILE, arguments.output / CHECKPOINT_FILE
    if model_path.exists():
        raise PostaggerError(f"{model_path} exists; delete it or choose another --output")
    arguments.weights = arguments.weights or [1.0] * len(arguments.corpora)
    if len(arguments.weights) != len(arguments.corpora):
        raise PostaggerError(f"--weights has {len(arguments.weights)} values for {len(arguments.corpora)} corpora")
    corpora = [postagger.read_corpus(source) for source in arguments.corpora]
    tags = sorted({tag for corpus in corpora for sentence in corpus for _, tag in sentence})
    windows = [[window for sentence in corpus for window in encode_sentence(sentence, tags)] for corpus in corpora]
    batches = sample_batches(windows, arguments)
    settings = {name: value for name, value in vars(arguments).items() if name not in ("output", "run_command")}
    settings["corpora"] = hashlib.sha256(repr((tags, windows)).encode()).hexdigest()
    arguments.output.mkdir(parents=True, exist_ok=True)

    torch.manual_seed(arguments.seed)
    teacher = create_teacher(arguments.encoder, tags)
    network, optimizer, first_step = teacher.network.train(), create_optimizer(teacher.network, arguments), 0
    if checkpoint_path.exists():
        checkpoint = load_state(checkpoint_path)
        if changed := [name for name, value in settings.items() if checkpoint["settings"].get(name) != value]:
            raise PostaggerError(f"{checkpoint_path} was made with other {', '.join(changed)}; delete it to restart")
        network.load_state_dict(checkpoint.pop("network"))
        optimizer.load_state_dict(checkpoint.pop("optimizer"))
        first_step = checkpoint["step"]

    checkpoint_time = time.monotonic()
    for step in tqdm(range(first_step, len(batches)), f"training on {DEVICE}", len(batches), initial=first_step):
        torch.manual_seed(hash((arguments.seed, step)))  # a resumed run gets the same dropout and masks
        progress = (step + 0.5) / len(batches)
        for group in optimizer.param_groups:
            group["lr"] = group["peak_rate"] * min(progress / WARMUP_FRACTION, (1 - progress) / (1 - WARMUP_FRACTION))
        compute_loss(teacher, batches[step], arguments.mask_rate).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        if time.monotonic() - checkpoint_time >= CHECKPOINT_INTERVAL_SECONDS:
            states = {"network": network.state_dict(), "optimizer": optimizer.state_dict()}
            save_state(checkpoint_path, settings=settings, step=step + 1, **states)
            checkpoint_time = time.monotonic()
    config = network.config.to_dict()
    save_state(model_path, config=config, network=network.state_dict(), vocabulary=teacher.vocabulary, tags=tags)
    checkpoint_path.unlink(missing_ok=True)


def read_lines(path: Path, encoding: str) -> Iterator[str]:
    try:
        with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding=encoding) as file:
            yield from file
    except (UnicodeError, LookupError) as error:
        raise PostaggerError(f"{path}: {error}; name the file's encoding with --encoding") from error
    except (lzma.LZMAError, EOFError) as error:
        raise PostaggerError(f"{path}: invalid xz file: {error}") from error


def label_files(arguments: argparse.Namespace) -> None:
    """Run the `label` command."""
    input_paths: dict[Path, Path] = {}  # by output path
    for path in arguments.files:
        output_path = arguments.output_dir / path.name.removesuffix(".xz")
        if not path.is_file():
            raise PostaggerError(f"{path} is not a file")
        if output_path.resolve() == path.resolve():
            raise PostaggerError(f"{path} would be its own output; choose another --output-dir")
        if input_paths.setdefault(output_path, path) != path:
            raise PostaggerError(f"{input_paths[output_path]} and {path} would both be written to {output_path}")
    teacher, tagger = load_teacher(arguments.directory), postagger.load(join_names=False)
    teacher_version = (arguments.directory / MODEL_FILE).stat().st_mtime_ns
    for output_path, path in input_paths.items():
        if output_path.exists():
            print(f"skipping {path}: {output_path} exists", file=sys.stderr)
            continue
        chunk_directory = output_path.with_name(f".{output_path.name}.chunks")
        chunk_directory.mkdir(parents=True, exist_ok=True)
        line_count = sum(1 for _ in read_lines(path, arguments.encoding))
        with open_atomic(output_path) as output, tqdm(desc=path.name, total=line_count, unit="line") as progress_bar:
            for lines in batched(read_lines(path, arguments.encoding), CHUNK_LINE_COUNT):  # noqa: B911 (Python 3.12)
                chunk_path = chunk_directory / hashlib.sha256(repr((teacher_version, lines)).encode()).hexdigest()
                if not chunk_path.exists():
                    with open_atomic(chunk_path) as chunk:
                        for sentence in label_lines(teacher, tagger, lines):
                            chunk.write(f"{' '.join(map('/'.join, sentence))}\n".encode())
                output.write(chunk_path.read_bytes())
                progress_bar.update(len(lines))
        shutil.rmtree(chunk_directory)


def compute_f1(expected: Sequence[Sentence], predicted: Sequence[Sentence]) -> tuple[float, float]:
    """Return segmentation F1 and joint F1, in percent. Offsets do not count whitespace."""

    def index_spans(sentences: Sequence[Sentence]) -> dict[tuple[int, int, int], str]:
        spans: dict[tuple[int, int, int], str] = {}
        for row, sentence in enumerate(sentences):
            offsets = accumulate((len("".join(word.split())) for word, _ in sentence), initial=0)
            spans |= {(row, *span): tag for span, (_, tag) in zip(pairwise(offsets), sentence, strict=True)}
        return spans

    gold, output = index_spans(expected), index_spans(predicted)
    scale = 200 / (len(gold) + len(output))
    return scale * len(gold.keys() & output.keys()), scale * len(gold.items() & output.items())


def evaluate_teacher(arguments: argparse.Namespace) -> None:
    """Run the `eval` command."""
    teacher, tagger = load_teacher(arguments.directory), postagger.load(join_names=False)
    for source in arguments.corpora:
        corpus = postagger.read_corpus(source)
        lines = [join_words([word for word, _ in sentence]) for sentence in corpus]
        segmentation_f1, joint_f1 = compute_f1(corpus, label_lines(teacher, tagger, lines))
        print(f"{source}: segmentation F1 {segmentation_f1:.2f}, joint F1 {joint_f1:.2f}")


def join_words(words: Sequence[str]) -> str:
    """Restore raw text, with a space only between two Latin letters."""
    return re.sub(r"(?<![A-Za-z])\n|\n(?![A-Za-z])", "", "\n".join(words)).replace("\n", " ")


def create_range_parser(number_type: type, minimum: float, maximum: float = sys.maxsize) -> Callable[[str], Any]:
    def parse_number(text: str) -> Any:
        try:
            if minimum <= (value := number_type(text)) <= maximum:
                return value
        except ValueError:
            pass
        limits = f">= {minimum}" if maximum == sys.maxsize else f"from {minimum} to {maximum}"
        raise argparse.ArgumentTypeError(f"expected {number_type.__name__} {limits}, got {text!r}")

    return parse_number


def parse_weights(text: str) -> list[float]:
    return list(map(create_range_parser(float, 0.001, 1000), text.split(",")))


def create_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)

    train = commands.add_parser("train", help="fine-tune an encoder on annotated corpora")
    train.set_defaults(run_command=train_teacher)
    train.add_argument("corpora", nargs="+", metavar="CORPUS", help="a file, a directory or a pfr: name")
    train.add_argument("-o", "--output", type=Path, required=True, metavar="DIR", help="the teacher's directory")
    train.add_argument("--weights", type=parse_weights, metavar="W,W", help="passes over each corpus in an epoch")
    for option, parse_value, default, description in (
        ("--encoder", str, DEFAULT_ENCODER, "a BERT model: its name on the Hugging Face hub, or a directory"),
        ("--epochs", create_range_parser(int, 1), 4, "number of epochs"),
        ("--batch-size", create_range_parser(int, 1), 4096, "characters in a batch"),
        ("--learning-rate", create_range_parser(float, 1e-9, 1), 1e-4, "peak learning rate of the top layer"),
        ("--layer-decay", create_range_parser(float, 0, 1), 0.9, "ratio of a layer's learning rate to the next's"),
        ("--mask-rate", create_range_parser(float, 0, 1), 0.05, "fraction of characters replaced by [MASK]"),
        ("--frozen-layers", create_range_parser(int, 0), 0, "number of lower layers that are not trained"),
        ("--seed", create_range_parser(int, 0), 0, "random seed"),
    ):
        train.add_argument(option, type=parse_value, default=default, help=f"{description} (default: {default})")

    label = commands.add_parser("label", help="convert raw text to word/tag corpora")
    label.set_defaults(run_command=label_files)
    label.add_argument("directory", type=Path, metavar="DIR", help="the output of `train`")
    label.add_argument("files", type=Path, nargs="+", metavar="FILE", help="raw text, plain or .xz")
    label.add_argument("--output-dir", type=Path, required=True, metavar="OUT", help="gets one corpus for each FILE")
    label.add_argument("--encoding", default="utf-8-sig", help="the encoding of each FILE (default: UTF-8)")

    evaluate = commands.add_parser("eval", help="print segmentation F1 and joint F1 on annotated corpora")
    evaluate.set_defaults(run_command=evaluate_teacher)
    evaluate.add_argument("directory", type=Path, metavar="DIR", help="the output of `train`")
    evaluate.add_argument("corpora", nargs="+", metavar="CORPUS", help="a file, a directory or a pfr: name")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = create_parser().parse_args(argv)
    transformers.logging.set_verbosity_error()  # it warns that the classifier is untrained
    try:
        arguments.run_command(arguments)
    except (PostaggerError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("interrupted; run the same command to resume", file=sys.stderr)
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
