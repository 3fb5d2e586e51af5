"""A small BERT or RoBERTa model that reads a question together with a text.

The models used have no ONNX file that is sure to be there, and six layers are quick enough in numpy.
"""

import json
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from search_core.models.hub import fetch_file

Floats = NDArray[np.float32]


class Encoder:
    """Blocks, and downloads its model on first use."""

    def __init__(self, repository: str, most_tokens: int) -> None:
        self._repository = repository
        self._most_tokens = most_tokens

    @cached_property
    def tokenizer(self) -> Any:
        from tokenizers import Tokenizer, Truncation

        tokenizer = Tokenizer.from_file(str(fetch_file(self._repository, "tokenizer.json")))
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=self._most_tokens)
        return tokenizer.compile()

    def encode(self, pairs: Sequence[Any]) -> list[Floats]:
        """The states of each tokenised pair. They go through the layers end to end, so with no padding."""
        spans = [slice(*ends) for ends in pairwise(accumulate((len(pair.ids) for pair in pairs), initial=0))]
        states = self._normalise(np.concatenate([self._embedded(pair) for pair in pairs]), "embeddings")
        for number in range(self._shape["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            projected = [
                self.linear(states, f"{layer}.attention.self.{x}") for x in ("query", "key", "value")
            ]
            mixed = np.concatenate([self._attend(*(each[span] for each in projected)) for span in spans])
            states += self.linear(mixed, f"{layer}.attention.output.dense")
            states = self._normalise(states, f"{layer}.attention.output")
            widened = _gelu(self.linear(states, f"{layer}.intermediate.dense"))
            states = self._normalise(
                states + self.linear(widened, f"{layer}.output.dense"), f"{layer}.output"
            )
        return [states[span] for span in spans]

    def linear(self, states: Floats, name: str) -> Floats:
        product: Floats = states @ self._weights[f"{name}.weight"].T
        product += self._weights[f"{name}.bias"]
        return product

    @cached_property
    def _shape(self) -> dict[str, Any]:
        return dict(json.loads(fetch_file(self._repository, "config.json").read_bytes()))

    @cached_property
    def _weights(self) -> dict[str, Floats]:
        from safetensors.numpy import load_file

        tensors = load_file(fetch_file(self._repository, "model.safetensors"))
        return {name.removeprefix(f"{self._shape['model_type']}."): value for name, value in tensors.items()}

    def _embedded(self, pair: Any) -> Floats:
        words, positions, types = (
            self._weights[f"embeddings.{kind}_embeddings.weight"]
            for kind in ("word", "position", "token_type")
        )
        # RoBERTa counts positions from after its padding index, and has one token type.
        first, type_ids = (2, 0) if self._shape["model_type"] == "roberta" else (0, list(pair.type_ids))
        embedded: Floats = words[list(pair.ids)] + positions[first:][: len(pair.ids)] + types[type_ids]
        return embedded

    def _attend(self, *projected: Floats) -> Floats:
        heads = self._shape["num_attention_heads"]
        queries, keys, values = (each.reshape(len(each), heads, -1).swapaxes(0, 1) for each in projected)
        scores = queries @ keys.swapaxes(1, 2) / keys.shape[-1] ** 0.5
        shares = np.exp(scores - scores.max(-1, keepdims=True))
        mixed: Floats = (shares / shares.sum(-1, keepdims=True)) @ values
        return mixed.swapaxes(0, 1).reshape(projected[0].shape)

    def _normalise(self, states: Floats, name: str) -> Floats:
        scaled: Floats = states - states.mean(-1, keepdims=True)
        scaled /= np.sqrt(np.square(scaled).mean(-1, keepdims=True) + self._shape["layer_norm_eps"])
        scaled *= self._weights[f"{name}.LayerNorm.weight"]
        scaled += self._weights[f"{name}.LayerNorm.bias"]
        return scaled


def _gelu(x: Floats) -> Floats:
    """In place as far as it goes, because new arrays of this size cost more than the arithmetic."""
    gate = np.square(x)
    gate *= 0.0356774081
    gate += 0.7978845608
    gate *= x
    np.tanh(gate, out=gate)
    gate += 1
    gate *= x
    gate *= 0.5
    return gate
