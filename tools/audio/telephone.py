"""What a telephone network does to a voice."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy import signal

Samples = NDArray[np.float32]

RATE = 16_000
"""Of all audio that passes between these modules. It is Whisper's."""

LINE_RATE = 8_000
BAND_HZ = (300, 3400)
MU = 255
NOISE_DBFS = -50
DESCRIPTION = f"{LINE_RATE} Hz, {BAND_HZ[0]}-{BAND_HZ[1]} Hz band, noise at {NOISE_DBFS} dBFS, 8-bit mu-law"


def resample(samples: Samples, source: int, target: int) -> Samples:
    common = math.gcd(source, target)
    return np.asarray(signal.resample_poly(samples, target // common, source // common), dtype=np.float32)


def transmit(samples: Samples) -> Samples:
    """Sends speech down the line, with the quiet that an end-of-speech detector leaves around it."""
    narrow = np.pad(resample(samples, RATE, LINE_RATE), LINE_RATE // 4)
    narrow = signal.sosfilt(signal.butter(4, BAND_HZ, "bandpass", fs=LINE_RATE, output="sos"), narrow)
    noise = np.random.default_rng(len(narrow)).normal(0, 10 ** (NOISE_DBFS / 20), len(narrow))
    narrow = np.clip(narrow * 0.7 + noise, -1, 1)
    code = np.round(np.sign(narrow) * np.log1p(MU * np.abs(narrow)) / np.log1p(MU) * 127) / 127
    return resample(np.sign(code) * np.expm1(np.abs(code) * np.log1p(MU)) / MU, LINE_RATE, RATE)
