"""A sentence-embedding model in a folder: `tokenizer.json`, and `model.onnx` beside it or under `onnx/`."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

Floats = NDArray[np.float32]
Ids = NDArray[np.int64]

MAX_TOKENS = 256


class Encoder:
    """Runs the model on one thread."""

    def __init__(self, folder: Path) -> None:
        models = [path for path in (folder / "model.onnx", folder / "onnx" / "model.onnx") if path.is_file()]
        if not models or not (folder / "tokenizer.json").is_file():
            raise SystemExit(f"{folder} needs tokenizer.json, and model.onnx or onnx/model.onnx")
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.enable_truncation(MAX_TOKENS)
        self.tokenizer.enable_padding()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(str(models[0]), options)

    def token_vectors(self, ids: Ids, mask: Ids) -> Floats:
        """A vector for each token of each row."""
        given = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        inputs = {wanted.name: given[wanted.name] for wanted in self.session.get_inputs()}
        return np.asarray(self.session.run(None, inputs)[0], dtype=np.float32)

    def sentence_vectors(self, texts: list[str]) -> Floats:
        """The mean of each text's token vectors."""
        encodings = self.tokenizer.encode_batch(texts)
        ids = np.array([encoding.ids for encoding in encodings], dtype=np.int64)
        mask = np.array([encoding.attention_mask for encoding in encodings], dtype=np.int64)
        sums = (self.token_vectors(ids, mask) * mask[:, :, None]).sum(axis=1)
        return np.asarray(sums / mask.sum(axis=1, keepdims=True), dtype=np.float32)
