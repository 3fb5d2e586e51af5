"""A small cross-encoder that scores how well a sentence answers a question."""

from functools import lru_cache

import numpy as np

from search_core.models.encoder import Encoder

SENTENCE_RANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"


class SentenceRanker:
    """English only. Blocks, and downloads its model on first use."""

    def __init__(self) -> None:
        self._encoder = Encoder(SENTENCE_RANKER, most_tokens=128)
        # The reader of a hop, the writer and each revision all ask about the same sentences.
        self.scores = lru_cache(maxsize=32)(self._scores)

    def _scores(self, question: str, texts: tuple[str, ...]) -> list[float]:
        """Logits, from about -11 to 11."""
        pairs = [self._encoder.tokenizer.encode((question, text)) for text in texts]
        firsts = np.stack([states[0] for states in self._encoder.encode(pairs)])
        pooled = np.tanh(self._encoder.linear(firsts, "pooler.dense"))
        return list(self._encoder.linear(pooled, "classifier").ravel().tolist())
