"""Converts one of OpenAI's Whisper checkpoints for CTranslate2, whose own converter needs gigabytes of PyTorch."""

import json
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer


def convert(name: str, tokenizer: Tokenizer, folder: Path) -> None:
    config = json.loads(Path(hf_hub_download(name, "config.json")).read_text(encoding="utf-8"))
    weights = load_file(hf_hub_download(name, "model.safetensors"))

    def tensor(key: str) -> Any:
        return weights[f"model.{key}"].astype(np.float32)

    def linear(spec: Any, *keys: str) -> None:
        spec.weight = np.concatenate([tensor(f"{key}.weight") for key in keys])
        no_bias = np.zeros(config["d_model"], dtype=np.float32)
        spec.bias = np.concatenate([no_bias if key.endswith("k_proj") else tensor(f"{key}.bias") for key in keys])

    def norm(spec: Any, key: str) -> None:
        spec.gamma, spec.beta = tensor(f"{key}.weight"), tensor(f"{key}.bias")

    def attention(spec: Any, key: str, fused: list[str]) -> None:
        for part, letters in zip(spec.linear, fused, strict=False):
            linear(part, *(f"{key}.{letter}_proj" for letter in letters))
        linear(spec.linear[-1], f"{key}.out_proj")
        norm(spec.layer_norm, f"{key}_layer_norm")

    model = WhisperSpec(
        *(config[f"{side}_{size}"] for side in ("encoder", "decoder") for size in ("layers", "attention_heads"))
    )
    for side, stack in (("encoder", model.encoder), ("decoder", model.decoder)):
        stack.position_encodings.encodings = tensor(f"{side}.embed_positions.weight")
        norm(stack.layer_norm, f"{side}.layer_norm")
        for index, layer in enumerate(stack.layer):
            key = f"{side}.layers.{index}"
            attention(layer.self_attention, f"{key}.self_attn", ["qkv"])
            if side == "decoder":
                attention(layer.attention, f"{key}.encoder_attn", ["q", "kv"])
            linear(layer.ffn.linear_0, f"{key}.fc1")
            linear(layer.ffn.linear_1, f"{key}.fc2")
            norm(layer.ffn.layer_norm, f"{key}.final_layer_norm")
    linear(model.encoder.conv1, "encoder.conv1")
    linear(model.encoder.conv2, "encoder.conv2")
    model.decoder.embeddings.weight = model.decoder.projection.weight = tensor("decoder.embed_tokens.weight")
    model.register_vocabulary([tokenizer.id_to_token(token) or f"<|{token}|>" for token in range(config["vocab_size"])])
    model.config.suppress_ids = config["suppress_tokens"]
    model.config.suppress_ids_begin = config["begin_suppress_tokens"]
    model.validate()
    model.optimize(quantization="int8")
    folder.parent.mkdir(parents=True, exist_ok=True)
    # An interrupted conversion must not pass for a whole one.
    unfinished = tempfile.mkdtemp(dir=folder.parent)
    model.save(unfinished)
    Path(unfinished).rename(folder)
