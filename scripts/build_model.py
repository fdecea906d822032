"""Rebuilds the shipped model: `pip install -e ".[model]" && python scripts/build_model.py SILVER_DIRECTORY`."""

import argparse
import sys
from itertools import chain

from model_corpora import load_corpora
from opencc import OpenCC

from postagger import read_corpus
from postagger.features.attributes import CHARACTER_ATTRIBUTES, WORD_ATTRIBUTES
from postagger.features.templates import read_templates
from postagger.io import model_container
from postagger.model.model import DEFAULT_MODEL_PATH
from postagger.text.normalization import build_character_table
from postagger.training.size_budget import BYTES_PER_MB
from postagger.training.trainer import Trainer

OPTIONS = {"cutoff": 2, "l2": 4.0}
MAX_SIZE_MB = 23
TERMS = (
    "Trained on People's Daily, January 1998, annotated by Peking University's Institute of Computational "
    "Linguistics and Fujitsu R&D Center. Its owners offer this month as a free download and ask research users to "
    "cite it. They say nothing of commercial use or derived models. The supplement is model-labelled. The silver "
    "corpus is public text under various licences, some of it collected from third parties, model-labelled by a "
    "teacher based on google-bert/bert-base-chinese (Apache-2.0); NOTICE.md lists the sources. Also holds data from "
    "jieba's dictionary (MIT) and OpenCC's tables (Apache-2.0)."
)
# OpenCC does not convert these, or converts them in some words only.
_EXTRA_CONVERSIONS = {"妳": "你", "牠": "它", "著": "着"}


def map_traditional_characters() -> dict[str, str]:
    """One Simplified character for each Traditional one.

    Where the correct form depends on the word (著 in 著名 and 看著), both fold to one, in training as in tagging.
    """
    blocks = (range(0x3400, 0xA000), range(0x20000, 0x323B0))
    characters = list(map(chr, chain(*blocks)))
    table = dict(_EXTRA_CONVERSIONS)
    for name in ("t2s", "tw2s", "hk2s"):
        simplified = set(table.values())
        for old, new in zip(characters, OpenCC(name).convert("\n".join(characters)).split("\n"), strict=True):
            if new != old and len(new) == 1 and old not in simplified:
                table.setdefault(old, new)
    return {old: table.get(new, new) for old, new in table.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("silver", metavar="SILVER_DIRECTORY", help="model-labelled corpus files (see docs/teacher.md)")
    parser.add_argument("-o", "--output", default=DEFAULT_MODEL_PATH, help="the model file (default: the shipped one)")
    parser.add_argument("--without-dev", action="store_true", help="hold out pfr:dev, and score on it, not on pfr:test")
    args = parser.parse_args()
    character_table = build_character_table(map_traditional_characters())
    trainer = Trainer(
        load_corpora(args.silver, ["pfr:train"] if args.without_dev else ["pfr:train", "pfr:dev"], character_table),
        read_templates("default", WORD_ATTRIBUTES),
        read_templates("segmenter", CHARACTER_ATTRIBUTES),
        max_bytes=MAX_SIZE_MB * BYTES_PER_MB,
        character_table=character_table,
        name_tag="nr",
    )
    trainer.card["terms"] = TERMS
    trainer.run(OPTIONS, progress=lambda stage, iteration, _: print(stage, iteration, file=sys.stderr))
    held_out = "pfr:dev" if args.without_dev else "pfr:test"
    trainer.record_scores(held_out, list(read_corpus(held_out)))
    model_container.write(args.output, trainer.build_model().to_bytes())


if __name__ == "__main__":
    main()
