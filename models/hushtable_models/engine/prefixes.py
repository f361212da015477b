"""Never read a token twice: snapshots of prompts in memory, and of their fixed part on disk.

A cache that keeps every token needs one snapshot for each lane, since any shared start of it is
usable. A hybrid cache, or one with a sliding window, can only be continued, so it gets a snapshot
at the end of each section.

Only the lane in use is held in llama.cpp's cache, as spare sequences. On a CPU every token in that
cache slows every step, whichever sequence it belongs to, so the other lanes are parked outside it.
What is on disk is left out of a parked snapshot: together the fixed parts are half the model's size.
"""

import contextlib
import hashlib
import os
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, takewhile
from pathlib import Path

import llama_cpp

from hushtable_models import hardware
from hushtable_models.engine.context import BATCH_TOKENS, CANDIDATES, Context, Entry, State
from hushtable_models.errors import PromptTooLongError
from hushtable_models.requests import Prompt

# The sequence of the cache that a prompt is read into. It is also the first candidate's.
WORK = 0
# What has been read survives Stop in pieces of this size.
CPU_CHUNK_TOKENS = 128
# Each fixed prompt has a state file, of up to some hundred megabytes.
KEPT_STATE_BYTES = 3 * hardware.GIB // 2
# The share of the computer's memory that parked snapshots may take.
PARKED_SHARE = 1 / 8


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
    """The stored state for `file`, if there is one that is undamaged.

    A state file's name holds its checksum: llama.cpp would load damaged numbers unawares.
    """
    with contextlib.suppress(OSError):
        for kept in file.parent.glob(f"{file.stem}.*.state"):
            if kept.suffixes[0] == f".{_checksum(kept)}":
                return kept
            kept.unlink()
    return None


@dataclass(frozen=True)
class _Stored:
    """The fixed part of a prompt, whose state is in a `file` that was found undamaged."""

    tokens: list[int]
    file: Path


@dataclass
class _Snapshot:
    """The state after some `tokens`: either `parked`, or in the cache as its section's sequence.

    With a `start`, only what follows that is parked.
    """

    tokens: list[int]
    parked: State | None = None
    start: _Stored | None = None


def _sequence(section: int) -> int:
    return CANDIDATES + section


class Prefixes:
    """Reads prompts into the cache, starting from the longest part that has been read before."""

    def __init__(self, context: Context, folder: Path | None) -> None:
        self._context = context
        self._folder = folder
        self._chunk = BATCH_TOKENS if context.backend.gpu_layers else CPU_CHUNK_TOKENS
        # By lane and section, least recently used first.
        self._snapshots: dict[tuple[str, int], _Snapshot] = {}
        self._stored: dict[str, _Stored] = {}
        self.tokens_read = 0

    def read(self, prompt: Prompt, tokens: list[int], spare: int) -> None:
        """Leave the WORK sequence holding `tokens`, with room for `spare` more."""
        if len(tokens) + spare > self._context.backend.context_tokens:
            raise PromptTooLongError("The question and its tables are too long for this model.")
        self._park_all_but(prompt.lane)
        done = self._resume(prompt.lane, tokens)
        for section, end in enumerate(self._section_ends(prompt, tokens)):
            if end <= done:
                continue
            file = self._state_file(tokens[:end]) if section == 0 else None
            if kept := file and _intact(file):
                done = (
                    end if self._restore(tokens[:end], kept) else self._resume(prompt.lane, tokens)
                )
            fresh = done < end
            while done < end:
                upto = min(end, done + self._chunk)
                self._context.decode([Entry(tokens[i], i, WORK, False) for i in range(done, upto)])
                self.tokens_read += upto - done
                done = upto
                self._keep(prompt.lane, section, tokens[:done])
            self._keep(prompt.lane, section, tokens[:end])
            if file and fresh:
                kept = self._store(tokens[:end], file)
            if kept:
                self._stored[prompt.lane] = _Stored(tokens[:end], kept)

    def _section_ends(self, prompt: Prompt, tokens: list[int]) -> list[int]:
        # A section's last token may merge with whatever follows, so it is left to the next one.
        count = 1 if self._context.keeps_all else 2
        starts = (self._context.vocabulary.prompt_tokens(prompt, n)[:-1] for n in range(count))
        return [*(shared_length(start, tokens) for start in starts), len(tokens)]

    def _usable(self, held: list[int], tokens: list[int]) -> int:
        shared = shared_length(held, tokens)
        return shared if self._context.keeps_all or shared == len(held) else 0

    def _resume(self, lane: str, tokens: list[int]) -> int:
        """Start WORK from the snapshot that has most of `tokens`, and free the rest of the cache."""
        self._context.forget(WORK)
        usable = {key: self._usable(each.tokens, tokens) for key, each in self._snapshots.items()}
        best = max(usable, key=lambda key: (usable[key], key[0] == lane), default=None)
        done = usable[best] if best else 0
        parked = self._snapshots[best].parked if best and done else None
        if best and done and parked is None:
            self._context.copy(_sequence(best[1]), WORK)
        for key, each in list(self._snapshots.items()):
            if each.parked is None and (parked is not None or usable[key] < len(each.tokens)):
                self._context.forget(_sequence(key[1]))
                del self._snapshots[key]
        if best and parked is not None and not self._unpark(parked, self._snapshots[best].start):
            self._context.forget(WORK)
            del self._snapshots[best]
            return 0
        if done and self._context.keeps_all:
            self._context.forget(WORK, done)
            self._keep(lane, 0, tokens[:done])
        return done

    def _unpark(self, parked: State, start: _Stored | None) -> bool:
        """Put it in WORK. False if it cannot be loaded, or the file of its start has gone."""
        if start is None:
            return self._context.set_state(WORK, parked)
        rest = _sequence(0)
        loaded = self._restore(start.tokens, start.file) and self._context.set_state(rest, parked)
        self._context.append(rest, WORK)
        self._context.forget(rest)
        return loaded

    def _keep(self, lane: str, section: int, tokens: list[int]) -> None:
        section = 0 if self._context.keeps_all else section
        self._context.copy(WORK, _sequence(section))
        self._snapshots.pop((lane, section), None)
        self._snapshots[lane, section] = _Snapshot(tokens)

    def _park_all_but(self, lane: str) -> None:
        for (own, section), each in self._snapshots.items():
            if own != lane and each.parked is None:
                stored = self._stored.get(own) if self._context.keeps_all else None
                end = len(stored.tokens) if stored else 0
                if stored and each.tokens[:end] == stored.tokens and len(each.tokens) > end:
                    each.start = stored
                    self._context.forget(_sequence(section), end=end)
                each.parked = self._context.state(_sequence(section))
                self._context.forget(_sequence(section))
        room = hardware.memory_bytes() * PARKED_SHARE
        for key, each in reversed(list(self._snapshots.items())):
            if key[0] != lane and each.parked is not None:
                room -= each.parked.nbytes
                if room < 0:
                    del self._snapshots[key]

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

    def _store(self, tokens: list[int], file: Path) -> Path | None:
        """Give the file's name with its checksum, if it could be written."""
        kept, partial = None, file.with_suffix(f".{os.getpid()}.part")
        # The file only saves time: a full disk must not cost an answer.
        with contextlib.suppress(OSError):
            file.parent.mkdir(parents=True, exist_ok=True)
            if self._context.save(WORK, tokens, partial):
                kept = partial.replace(file.with_suffix(f".{_checksum(partial)}.state"))
            partial.unlink(missing_ok=True)
            newest = sorted(file.parent.iterdir(), key=lambda f: f.stat().st_mtime, reverse=True)
            sizes = accumulate(each.stat().st_size for each in newest)
            for old, size in zip(newest, sizes, strict=True):
                if size > KEPT_STATE_BYTES:
                    old.unlink()
        return kept
