"""Text to tokens and back, and the model's own chat template."""

import contextlib
import ctypes
from functools import cached_property
from typing import Any

import llama_cpp as llama
from jinja2 import TemplateError
from llama_cpp.llama_chat_format import Jinja2ChatFormatter

from hushtable_models.engine.loading import metadata
from hushtable_models.errors import ModelError
from hushtable_models.requests import Prompt


class Vocabulary:
    def __init__(self, model: Any, template: str | None = None) -> None:
        self._vocab: Any = llama.llama_model_get_vocab(model)
        self._template = template or metadata(model, "tokenizer.chat_template")
        self._pieces: dict[int, bytes] = {}
        self._heads: dict[tuple[str, str], list[int]] = {}
        self.size: int = llama.llama_vocab_n_tokens(self._vocab)

    def encode(self, text: str, *, special: bool = False) -> list[int]:
        """Unless `special`, text that spells a control token stays plain text."""
        data = text.encode(errors="replace")
        tokens = (llama.llama_token * (len(data) + 8))()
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

    def render(self, system: str, user: str) -> str:
        """The chat up to where the reply begins, with thinking switched off."""
        if self._template is None:
            return f"{self._bos}{system}\n\n{user}\n\n"
        # Some templates refuse a system message.
        for chat in ({"system": system, "user": user}, {"user": f"{system}\n\n{user}"}):
            messages: Any = [{"role": role, "content": text} for role, text in chat.items()]
            with contextlib.suppress(ValueError, TypeError, TemplateError):
                formatter = Jinja2ChatFormatter(self._template, eos_token="", bos_token=self._bos)
                text = formatter(messages=messages, enable_thinking=False).prompt
                return text if text.startswith(self._bos) else self._bos + text
        raise ModelError("This model's chat template cannot be used. Choose another model.")

    def prompt_tokens(self, prompt: Prompt, sections: int | None = None) -> list[int]:
        """The prompt's tokens, up to the end of its first `sections` sections."""
        key = (prompt.system, prompt.user)
        if key not in self._heads:
            self._heads[key] = self.encode(self.render(*key), special=True)
        return self._heads[key] + self.encode(prompt.fixed + "".join(prompt.sections[:sections]))

    @cached_property
    def _bos(self) -> str:
        if not llama.llama_vocab_get_add_bos(self._vocab):
            return ""
        return self.piece(llama.llama_vocab_bos(self._vocab)).decode()
