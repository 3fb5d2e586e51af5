"""A small encoder that marks the answer to a question in a text, or says that the text has none.

Its makers publish no ONNX file, and six layers are quick enough in numpy.
"""

import json
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from search_core.models.hub import fetch_file

SPAN_READER = "deepset/tinyroberta-squad2"
_MOST_TOKENS = 512
_LONGEST_SPAN = 30
_FIRST_POSITION = 2  # RoBERTa counts positions from after its padding index

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Span:
    text: str
    margin: float
    """In logits: how far it scores above "there is no answer"."""


class SpanReader:
    """English only. Blocks, and downloads its model on first use."""

    def __init__(self) -> None:
        # A revision asks about the same evidence again.
        self.read = lru_cache(maxsize=32)(self._read)

    def _read(self, question: str, text: str) -> Span:
        ids = list(self._tokenizer.encode((question, text)).ids)
        starts, ends = self._linear(self._encode(ids), "qa_outputs").T.tolist()
        # The ids are: start, question, two separators, text, separator.
        first, stop = ids.index(ids[-1]) + 2, len(ids) - 1
        spans = (
            (start, end)
            for start in range(first, stop)
            for end in range(start, min(start + _LONGEST_SPAN, stop))
        )
        start, end = max(spans, key=lambda span: starts[span[0]] + ends[span[1]])
        margin = starts[start] + ends[end] - starts[0] - ends[0]
        return Span(self._tokenizer.decode(ids[start : end + 1]).strip(), margin)

    @cached_property
    def _tokenizer(self) -> Any:
        from tokenizers import Tokenizer, Truncation

        tokenizer = Tokenizer.from_file(str(fetch_file(SPAN_READER, "tokenizer.json")))
        tokenizer.truncation = Truncation(max_length=_MOST_TOKENS)
        return tokenizer.compile()

    @cached_property
    def _shape(self) -> dict[str, int]:
        return dict(json.loads(fetch_file(SPAN_READER, "config.json").read_bytes()))

    @cached_property
    def _weights(self) -> dict[str, Floats]:
        from safetensors.numpy import load_file

        tensors = load_file(fetch_file(SPAN_READER, "model.safetensors"))
        return {name.removeprefix("roberta."): tensor for name, tensor in tensors.items()}

    def _encode(self, ids: list[int]) -> Floats:
        words, positions, types = (
            self._weights[f"embeddings.{kind}_embeddings.weight"]
            for kind in ("word", "position", "token_type")
        )
        states = self._normalise(
            words[ids] + positions[_FIRST_POSITION:][: len(ids)] + types[0], "embeddings"
        )
        for number in range(self._shape["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            attended = self._linear(
                self._attend(states, f"{layer}.attention.self"), f"{layer}.attention.output.dense"
            )
            states = self._normalise(states + attended, f"{layer}.attention.output")
            widened = _gelu(self._linear(states, f"{layer}.intermediate.dense"))
            states = self._normalise(
                states + self._linear(widened, f"{layer}.output.dense"), f"{layer}.output"
            )
        return states

    def _attend(self, states: Floats, name: str) -> Floats:
        queries, keys, values = (
            self._linear(states, f"{name}.{part}")
            .reshape(len(states), self._shape["num_attention_heads"], -1)
            .swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        scores = queries @ keys.swapaxes(1, 2) / keys.shape[-1] ** 0.5
        shares = np.exp(scores - scores.max(-1, keepdims=True))
        mixed: Floats = (shares / shares.sum(-1, keepdims=True)) @ values
        return mixed.swapaxes(0, 1).reshape(states.shape)

    def _linear(self, states: Floats, name: str) -> Floats:
        return states @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _normalise(self, states: Floats, name: str) -> Floats:
        scaled: Floats = (states - states.mean(-1, keepdims=True)) / np.sqrt(
            states.var(-1, keepdims=True) + 1e-5
        )
        return scaled * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]


def _gelu(x: Floats) -> Floats:
    gated: Floats = 0.5 * x * (1 + np.tanh(0.7978845608 * (x + 0.044715 * x * x * x)))
    return gated
