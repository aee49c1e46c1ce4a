#!/usr/bin/env python3
"""Print the table of English word vectors, engine/src/language/english/word_vectors.txt, from all-MiniLM-L6-v2.

Its words are those of the model's own vocabulary. A line is a word, a space, and 48 characters from `0` to `o`, each of
which holds three numbers of two bits.
"""

from __future__ import annotations

import argparse
import re
from pathlib import Path

import numpy as np

from encoder import Encoder, Floats

DIMENSIONS = 144
WORDS_IN_A_ROW = 6
ROUNDS = 5
BATCH = 128
# An inflection shares its base's line only if they are this alike, so "news" and "evening" keep their own.
SAME_MEANING = 0.5


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True), dtype=np.float32)


def in_context(encoder: Encoder, words: list[str], dice: np.random.RandomState) -> Floats:
    """Each word's mean vector among random other words, which reflects its spelling less than its vector alone does."""
    ids = np.array([encoder.tokenizer.token_to_id(word) for word in words], dtype=np.int64)
    first, last = encoder.tokenizer.token_to_id("[CLS]"), encoder.tokenizer.token_to_id("[SEP]")
    seen: list[list[Floats]] = [[] for _ in words]
    for _ in range(ROUNDS):
        order = np.resize(dice.permutation(len(words)), (len(words) // WORDS_IN_A_ROW + 1, WORDS_IN_A_ROW))
        for rows in np.array_split(order, len(order) // BATCH):
            tokens = np.c_[np.full(len(rows), first), ids[rows], np.full(len(rows), last)]
            vectors = encoder.token_vectors(tokens, np.ones_like(tokens))[:, 1:-1]
            for word, vector in zip(rows.ravel(), vectors.reshape(rows.size, -1)):
                seen[word].append(vector)
    means = unit(np.array([np.mean(vectors, axis=0) for vectors in seen]))
    return unit(means - means.mean(axis=0))


def without_inflections(vectors: dict[str, Floats]) -> dict[str, Floats]:
    groups: dict[str, list[Floats]] = {}
    for word in sorted(vectors, key=len):
        stem = re.sub(r"(?<=...)(s|ed|ing)$", "", word)
        base = next((base for base in (stem, stem + "e") if base in groups), None)
        is_inflection = base is not None and vectors[base] @ vectors[word] >= SAME_MEANING
        groups.setdefault(base if base and is_inflection else word, []).append(vectors[word])
    return {word: np.mean(group, axis=0) for word, group in sorted(groups.items())}


def packed(vectors: Floats, dice: np.random.RandomState) -> list[str]:
    """The main components, turned at random so that each has the same spread, and rounded to four levels."""
    components = np.linalg.eigh(vectors.T @ vectors)[1][:, -DIMENSIONS:]
    turned = vectors @ components @ np.linalg.qr(dice.randn(DIMENSIONS, DIMENSIONS))[0]
    levels = np.clip(np.floor(turned / turned.std(axis=1, keepdims=True)), -2, 1).astype(int) + 2
    codes = levels.reshape(len(vectors), -1, 3) @ np.array([1, 4, 16]) + ord("0")
    return ["".join(map(chr, row)) for row in codes]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", metavar="MODEL_FOLDER", type=Path)
    encoder, dice = Encoder(parser.parse_args().model), np.random.RandomState(0)
    words = sorted(word for word in encoder.tokenizer.get_vocab() if re.fullmatch("[a-z]{2,}", word))
    table = without_inflections(dict(zip(words, in_context(encoder, words, dice))))
    for word, vector in zip(table, packed(np.array(list(table.values())), dice)):
        print(word, vector)


if __name__ == "__main__":
    main()
