"""Words in, transcripts out: a voice, the telephone and the recogniser, behind a cache on disk."""

import json
import sqlite3
import zlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

import telephone
import voices
from recogniser import Beams, Recogniser


class Air:
    def __init__(self, model: str, cache: Path, threads: int) -> None:
        self.model, self.cache, self.threads = model, cache, threads
        cache.mkdir(parents=True, exist_ok=True)
        self.known = sqlite3.connect(cache / "transcripts.db", isolation_level=None)
        self.known.execute("CREATE TABLE IF NOT EXISTS transcripts (key TEXT PRIMARY KEY, beams TEXT)")

    @cached_property
    def recogniser(self) -> Recogniser:
        return Recogniser(self.model, self.cache, self.threads)

    def carry(self, voice: str, text: str, take: int, hints: Sequence[str] = ()) -> Beams:
        """Each further `take` of the same words is slower. With no words, the sound is a rustle."""
        key = json.dumps([voice, text, take, hints, telephone.DESCRIPTION, self.model])
        if row := self.known.execute("SELECT beams FROM transcripts WHERE key = ?", [key]).fetchone():
            return [(transcript, score) for transcript, score in json.loads(row[0])]
        sound = voices.speak(voice, text, 1 + 0.1 * take) if text else rustle(zlib.crc32(key.encode()))
        beams = self.recogniser.hear(telephone.transmit(sound), hints)
        self.known.execute("INSERT OR REPLACE INTO transcripts VALUES (?, ?)", [key, json.dumps(beams)])
        return beams


def rustle(seed: int) -> telephone.Samples:
    noise = np.random.default_rng(seed).normal(0, 0.03, telephone.RATE)
    return (noise * np.hanning(len(noise))).astype(np.float32)
