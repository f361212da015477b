"""Prove that a loaded model computes, and time it."""

import threading
import time

import numpy as np

from hushtable_models.backend import Speed
from hushtable_models.engine.context import Context, Entry
from hushtable_models.errors import BackendError

READ_TOKENS = 64
WRITTEN_TOKENS = 8
_TEXT = "A shop sells lamps, desks and chairs, and writes each sale in a table. " * 8


def measure(context: Context, stop: threading.Event) -> Speed:
    """Time reading a short text and writing a few tokens. No cache is used or left."""
    context.stop = stop
    first, *prompt = context.vocabulary.encode(_TEXT)[: READ_TOKENS + 1]
    try:
        # Not timed, since it brings the weights in from the disk.
        _next_token(context, [first], 0)
        began = time.perf_counter()
        token = _next_token(context, prompt, 1)
        read = time.perf_counter()
        for written in range(WRITTEN_TOKENS):
            token = _next_token(context, [token], 1 + len(prompt) + written)
        return Speed(len(prompt) / (read - began), WRITTEN_TOKENS / (time.perf_counter() - read))
    finally:
        context.forget(0)


def _next_token(context: Context, tokens: list[int], start: int) -> int:
    last = start + len(tokens) - 1
    (logits,) = context.decode([Entry(t, n, 0, n == last) for n, t in enumerate(tokens, start)])
    if np.isnan(logits).any():
        raise BackendError("The model's numbers are not numbers.")
    return int(logits.argmax())
