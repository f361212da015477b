"""Never read a token twice: snapshots of prompts in memory, and of their fixed part on disk.

A snapshot is a spare llama.cpp sequence. A cache that can rewind needs one for each lane, since
any shared start of it is usable. A hybrid cache can only be continued, so it gets a snapshot at
the end of each section.
"""

import contextlib
import hashlib
import os
import zlib
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

import llama_cpp

from hushtable_models.engine.context import BATCH_TOKENS, CANDIDATES, SNAPSHOTS, Context, Entry
from hushtable_models.errors import PromptTooLongError
from hushtable_models.requests import Prompt

WORK = 0
# What has been read survives Stop in pieces of this size.
CPU_CHUNK_TOKENS = 128
# A state file takes hundreds of megabytes.
KEPT_STATE_FILES = 6


def shared_length(first: Sequence[int], second: Sequence[int]) -> int:
    return sum(
        1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))
    )


def _checksum(file: Path) -> str:
    total = 0
    with file.open("rb") as data:
        while chunk := data.read(1 << 20):
            total = zlib.crc32(chunk, total)
    return f"{total:08x}"


def _intact(file: Path) -> Path | None:
    """A state file's name holds its checksum: llama.cpp would load damaged numbers unawares."""
    with contextlib.suppress(OSError):
        for kept in file.parent.glob(f"{file.stem}.*.state"):
            if kept.suffixes[0] == f".{_checksum(kept)}":
                return kept
            kept.unlink()
    return None


class Prefixes:
    def __init__(self, context: Context, folder: Path | None) -> None:
        self._context = context
        self._folder = folder
        self._chunk = BATCH_TOKENS if context.backend.gpu_layers else CPU_CHUNK_TOKENS
        # (lane, section) -> (sequence, its tokens), least recently used first
        self._snapshots: dict[tuple[str, int], tuple[int, list[int]]] = {}
        self.tokens_read = 0

    def read(self, prompt: Prompt, tokens: list[int], spare: int) -> None:
        """Leave the WORK sequence holding `tokens`, with room for `spare` more."""
        self._make_room(prompt.lane, tokens, spare)
        done = self._resume(tokens)
        for section, end in enumerate(self._section_ends(prompt, tokens)):
            if end <= done:
                continue
            file = self._state_file(tokens[:end]) if section == 0 else None
            if kept := file and _intact(file):
                done = end if self._restore(tokens[:end], kept) else self._resume(tokens)
            fresh = done < end
            while done < end:
                upto = min(end, done + self._chunk)
                self._context.decode([Entry(tokens[i], i, WORK, False) for i in range(done, upto)])
                self.tokens_read += upto - done
                done = upto
                self._keep(prompt.lane, section, tokens[:done])
            self._keep(prompt.lane, section, tokens[:end])
            if file and fresh:
                self._store(tokens[:end], file)

    def _section_ends(self, prompt: Prompt, tokens: list[int]) -> list[int]:
        # A section's last token may merge with whatever follows, so it is left to the next one.
        count = 1 if self._context.can_rewind else 2
        starts = (self._context.vocabulary.prompt_tokens(prompt, n)[:-1] for n in range(count))
        return [*(shared_length(start, tokens) for start in starts), len(tokens)]

    def _usable(self, held: list[int], tokens: list[int]) -> int:
        shared = shared_length(held, tokens)
        sequence = next(number for number, kept in self._snapshots.values() if kept is held)
        if not self._context.can_go_on(sequence, shared):
            return 0
        return shared if self._context.can_rewind or shared == len(held) else 0

    def _resume(self, tokens: list[int]) -> int:
        self._context.forget(WORK)
        usable = {key: self._usable(held, tokens) for key, (_, held) in self._snapshots.items()}
        if not any(usable.values()):
            return 0
        best = max(usable, key=usable.__getitem__)
        self._snapshots[best] = self._snapshots.pop(best)
        self._context.copy(self._snapshots[best][0], WORK)
        if self._context.can_rewind:
            self._context.forget(WORK, usable[best])
        return usable[best]

    def _keep(self, lane: str, section: int, tokens: list[int]) -> None:
        key = (lane, 0 if self._context.can_rewind else section)
        if key not in self._snapshots and len(self._snapshots) == SNAPSHOTS:
            self._drop(next(iter(self._snapshots)))
        self._snapshots.pop(key, None)
        taken = {sequence for sequence, _ in self._snapshots.values()}
        sequence = next(s for s in range(CANDIDATES, CANDIDATES + SNAPSHOTS) if s not in taken)
        self._context.forget(sequence)
        self._context.copy(WORK, sequence)
        self._snapshots[key] = (sequence, tokens)

    def _drop(self, key: tuple[str, int]) -> None:
        self._context.forget(self._snapshots.pop(key)[0])

    def _make_room(self, lane: str, tokens: list[int], spare: int) -> None:
        room = self._context.backend.context_tokens - len(tokens) - spare
        if room < 0:
            raise PromptTooLongError("The question and its tables are too long for this model.")
        for key, (sequence, held) in list(self._snapshots.items()):
            usable = self._usable(held, tokens)
            if usable == len(held):
                continue
            if key[0] != lane and len(held) - usable <= room:
                room -= len(held) - usable
            elif usable:
                self._context.forget(sequence, usable)
                self._snapshots[key] = (sequence, held[:usable])
            else:
                self._drop(key)

    def _state_file(self, tokens: list[int]) -> Path | None:
        if self._folder is None:
            return None
        model = self._context.path.stat()
        key = (
            model.st_size,
            model.st_mtime_ns,
            llama_cpp.__version__,
            self._context.cache_type,
            self._context.backend.way,
            bool(self._context.backend.gpu_layers),
        )
        return (
            self._folder / f"{hashlib.sha256(repr((key, tokens)).encode()).hexdigest()[:32]}.state"
        )

    def _restore(self, tokens: list[int], file: Path) -> bool:
        self._context.forget(WORK)
        restored = self._context.restore(WORK, tokens, file)
        if restored:
            with contextlib.suppress(OSError):
                file.touch()
        return restored

    def _store(self, tokens: list[int], file: Path) -> None:
        partial = file.with_suffix(f".{os.getpid()}.part")
        # The file only saves time: a full disk must not cost an answer.
        with contextlib.suppress(OSError):
            file.parent.mkdir(parents=True, exist_ok=True)
            if self._context.save(WORK, tokens, partial):
                partial.replace(file.with_suffix(f".{_checksum(partial)}.state"))
            partial.unlink(missing_ok=True)
            newest = sorted(file.parent.iterdir(), key=lambda f: f.stat().st_mtime, reverse=True)
            for old in newest[KEPT_STATE_FILES:]:
                old.unlink()
