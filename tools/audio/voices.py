"""Text to speech, with Piper."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from piper import PiperConfig, PiperVoice, SynthesisConfig

from telephone import RATE, Samples, resample

LINE_VOICE = "en_US-ljspeech-medium"
SENTENCE_GAP = np.zeros(RATE // 4, dtype=np.float32)


@cache
def load(name: str) -> PiperVoice:
    locale, speaker, quality = name.split("-")
    path = f"{locale[:2]}/{locale}/{speaker}/{quality}/{name}.onnx"
    model, config = (hf_hub_download("rhasspy/piper-voices", file) for file in (path, f"{path}.json"))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    return PiperVoice(session, PiperConfig.from_dict(json.loads(Path(config).read_text(encoding="utf-8"))))


def speak(name: str, text: str, slowness: float = 1.0) -> Samples:
    """Piper's noise is off, so the same words always give the same sound."""
    voice = load(name)
    config = SynthesisConfig(length_scale=slowness, noise_scale=0.0, noise_w_scale=0.0)
    parts = [SENTENCE_GAP[:0]]
    for sentence in voice.synthesize(text, config):
        parts += [resample(sentence.audio_float_array, sentence.sample_rate, RATE), SENTENCE_GAP]
    return np.concatenate(parts)
