"""Speech to text, with Whisper."""

import math
import re
from collections.abc import Sequence
from pathlib import Path

import ctranslate2
import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from line import Json
from telephone import RATE, Samples
from whisper_weights import convert

Beams = list[tuple[str, float]]
"""Transcripts, best first, each with its log probability."""

BEAMS = 5
LONGEST_SECONDS = 30
SHORTEST_WINDOW_SECONDS = 10
FRAMES_A_SECOND = 100
ALTERNATIVE_ODDS = 20


class Recogniser:
    """Takes OpenAI's English checkpoints, such as openai/whisper-base.en."""

    def __init__(self, name: str, cache: Path, threads: int = 1) -> None:
        self.tokenizer = Tokenizer.from_file(hf_hub_download(name, "tokenizer.json"))
        folder = cache / name.replace("/", "--")
        if not folder.exists():
            convert(name, self.tokenizer, folder)
        self.model = ctranslate2.models.Whisper(str(folder), compute_type="int8", intra_threads=threads)
        self.features = FeatureExtractor(feature_size=self.model.n_mels)

    def hear(self, samples: Samples, hints: Sequence[str] = ()) -> Beams:
        samples = samples[: LONGEST_SECONDS * RATE]
        seconds = math.ceil(len(samples) / RATE)
        # Whisper's whole window of 30 seconds takes four times as long.
        window = min(max(seconds + 5, SHORTEST_WINDOW_SECONDS), LONGEST_SECONDS)
        features = self.features(np.pad(samples, (0, window * RATE - len(samples))), padding=0)
        features = np.ascontiguousarray(features[None, :, : window * FRAMES_A_SECOND])
        prompt = ["<|startoftranscript|>", "<|notimestamps|>"]
        if hints:
            context = self.tokenizer.encode(f" {', '.join(hints)}.", add_special_tokens=False).tokens
            prompt = ["<|startofprev|>", *context[:100], *prompt]
        [result] = self.model.generate(
            ctranslate2.StorageView.from_array(features),
            [prompt],
            beam_size=BEAMS,
            num_hypotheses=BEAMS,
            return_scores=True,
            max_length=min(2 * (len(prompt) + 10 + 8 * seconds), 448),
        )
        return [
            (self.tokenizer.decode(tokens).strip(), mean * len(tokens))
            for tokens, mean in zip(result.sequences_ids, result.scores, strict=True)
        ]


def as_input(beams: Beams, with_alternatives: bool = True) -> Json:
    """The best transcript, and the others that are nearly as likely and differ in more than case and punctuation."""
    distinct: dict[str, str] = {}
    for text, log_probability in beams:
        if log_probability >= beams[0][1] - math.log(ALTERNATIVE_ODDS):
            distinct.setdefault(re.sub(r"\W", "", text.lower()), text)
    (letters, best), *others = distinct.items()
    if not letters:
        return {"no_input": True}
    return {"text": best, "alternatives": [text for _, text in others if with_alternatives]}
