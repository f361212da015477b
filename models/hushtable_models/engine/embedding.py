"""Texts as vectors of unit length, whose dot product says how alike they are in meaning."""

import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import llama_cpp as llama
import numpy as np

from hushtable_models import hardware
from hushtable_models.engine.loading import open_gguf
from hushtable_models.errors import CancelledError, ModelError

# The model was made for sentences: its own library reads no further either.
MOST_TOKENS = 256
# Attention costs the square of a batch's length, across its texts, so batches are kept small.
BATCH_TOKENS = 256
BATCH_TEXTS = 32
_MOST_CHARACTERS = 16 * MOST_TOKENS


class Embedder:
    """The embedding model. It is small, so it runs on the CPU and leaves the GPU to the other."""

    def __init__(self, path: Path) -> None:
        self._model = open_gguf(path, plain=True)
        self._vocab: Any = llama.llama_model_get_vocab(self._model)
        self._width = llama.llama_model_n_embd(self._model)
        params = llama.llama_context_default_params()
        params.n_ctx = params.n_batch = params.n_ubatch = BATCH_TOKENS
        params.n_seq_max = BATCH_TEXTS
        params.n_threads = params.n_threads_batch = hardware.threads()
        params.embeddings = params.kv_unified = True
        params.pooling_type = llama.LLAMA_POOLING_TYPE_MEAN
        params.flash_attn_type = llama.LLAMA_FLASH_ATTN_TYPE_DISABLED
        self._context: Any = llama.llama_init_from_model(self._model, params)
        if not self._context:
            llama.llama_model_free(self._model)
            raise ModelError("There is not enough memory for the embedding model.")
        self._batch = llama.llama_batch_init(BATCH_TOKENS, 0, 1)

    def embed(self, texts: Sequence[str], stop: threading.Event) -> list[list[float]]:
        vectors = []
        for batch in _batches([self.tokens(text) for text in texts]):
            if stop.is_set():
                raise CancelledError
            vectors += self._encode(batch)
        return vectors

    def tokens(self, text: str) -> list[int]:
        data = text[:_MOST_CHARACTERS].encode(errors="replace")
        room = (llama.llama_token * (len(data) + 8))()
        count = llama.llama_tokenize(self._vocab, data, len(data), room, len(room), True, False)
        *opening, separator = room[:count]
        return [*opening[: MOST_TOKENS - 1], separator]

    def _encode(self, texts: list[list[int]]) -> list[list[float]]:
        batch, index = self._batch, 0
        for sequence, tokens in enumerate(texts):
            for position, token in enumerate(tokens):
                batch.token[index], batch.pos[index] = token, position
                batch.n_seq_id[index], batch.seq_id[index][0] = 1, sequence
                batch.logits[index] = True
                index += 1
        batch.n_tokens = index
        if status := llama.llama_encode(self._context, batch):
            raise ModelError(f"The embedding model failed (llama.cpp status {status}).")
        pooled = (llama.llama_get_embeddings_seq(self._context, n) for n in range(len(texts)))
        means = np.array([np.ctypeslib.as_array(mean, (self._width,)) for mean in pooled])
        if not np.isfinite(means).all():
            raise ModelError("The embedding model is damaged.")
        vectors: list[list[float]] = (means / np.linalg.norm(means, axis=1, keepdims=True)).tolist()
        return vectors


def _batches(texts: list[list[int]]) -> Iterator[list[list[int]]]:
    batch: list[list[int]] = []
    for tokens in texts:
        if len(batch) == BATCH_TEXTS or sum(map(len, batch)) + len(tokens) > BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(tokens)
    if batch:
        yield batch
