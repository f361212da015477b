"""Text to tokens and back, and the model's own chat template."""

import contextlib
import ctypes
import re
import warnings
from collections.abc import Sequence
from functools import cached_property
from itertools import chain, cycle
from typing import Any

import llama_cpp as llama
from jinja2 import TemplateError
from llama_cpp.llama_chat_format import Jinja2ChatFormatter
from llguidance import LLTokenizer
from llguidance.llamacpp import lltokenizer_from_vocab

from hushtable_models.engine.loading import metadata
from hushtable_models.errors import ModelError
from hushtable_models.requests import Prompt

# A template that wrote today's date would spoil the stored state of the fixed prompt each day.
_UNDATED = "{% macro strftime_now(format) %}not given{% endmacro %}"


class Vocabulary:
    def __init__(self, model: Any, template: str | None = None) -> None:
        self._vocab: Any = llama.llama_model_get_vocab(model)
        self._template = template or metadata(model, "tokenizer.chat_template")
        self._pieces: dict[int, bytes] = {}
        self._frames: dict[int, list[list[int]]] = {}
        self.size: int = llama.llama_vocab_n_tokens(self._vocab)

    def encode(self, text: str, *, special: bool = False) -> list[int]:
        """Unless `special`, text that spells a control token stays plain text."""
        data = text.encode(errors="replace")
        # At worst each byte is a token, and a space is the three bytes of its stand-in.
        tokens = (llama.llama_token * (3 * len(data) + 8))()
        count = llama.llama_tokenize(
            self._vocab, data, len(data), tokens, len(tokens), False, special
        )
        return list(tokens[:count])

    def piece(self, token: int) -> bytes:
        if token not in self._pieces:
            buffer = ctypes.create_string_buffer(256)
            size = llama.llama_token_to_piece(self._vocab, token, buffer, len(buffer), 0, True)
            self._pieces[token] = buffer.raw[:size]
        return self._pieces[token]

    def ends_reply(self, token: int) -> bool:
        return bool(llama.llama_vocab_is_eog(self._vocab, token))

    @cached_property
    def for_grammars(self) -> LLTokenizer:
        ends = [token for token in range(self.size) if self.ends_reply(token)]
        # llguidance calls a deprecated function of the binding for each token.
        with warnings.catch_warnings(action="ignore"):
            return lltokenizer_from_vocab(self._vocab, eos_token=ends or None)

    def render(self, messages: Sequence[str]) -> str:
        """The system message and the turns, up to where the reply begins, with thinking off."""
        system, first, *rest = messages
        if self._template is None:
            return self._bos + "".join(f"{message}\n\n" for message in messages)
        # Some templates refuse a system message.
        for head in ({"system": system, "user": first}, {"user": f"{system}\n\n{first}"}):
            spoken = (*head.items(), *zip(cycle(("assistant", "user")), rest))
            chat: Any = [{"role": role, "content": text} for role, text in spoken]
            with contextlib.suppress(ValueError, TypeError, TemplateError):
                formatter = Jinja2ChatFormatter(_UNDATED + self._template, "", self._bos)
                text = formatter(messages=chat, enable_thinking=False).prompt
                if all(message in text for message in messages):
                    return text if text.startswith(self._bos) else self._bos + text
        raise ModelError("This model's chat template cannot be used. Choose another model.")

    def prompt_tokens(self, prompt: Prompt, sections: int | None = None) -> list[int]:
        """All its tokens, up to where the reply begins.

        With 0 `sections` they end with its fixed part, with 1 with `about`, and with 2 with its turns.
        """
        messages = [*prompt.fixed, prompt.about + prompt.turns[0], *prompt.turns[1:]]
        frames = self._frames_for(len(messages))
        if sections is None:
            messages.append("")
        elif sections < 2:
            messages = [*prompt.fixed, *[prompt.about][:sections]]
        # Messages are encoded apart from the template, so that a cell cannot pose as a part of it.
        parts = (frame + self.encode(text) for frame, text in zip(frames, messages, strict=False))
        return list(chain.from_iterable(parts))

    def _frames_for(self, count: int) -> list[list[int]]:
        """What the template puts before each of so many messages, and after the last."""
        if count not in self._frames:
            text = self.render([f"@@{place}@@" for place in range(count)])
            self._frames[count] = [self.encode(f, special=True) for f in re.split(r"@@\d+@@", text)]
        return self._frames[count]

    @cached_property
    def _bos(self) -> str:
        if not llama.llama_vocab_get_add_bos(self._vocab):
            return ""
        return self.piece(llama.llama_vocab_bos(self._vocab)).decode()
