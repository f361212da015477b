"""A loaded model and its attention memory: the only caller of llama.cpp's decode."""

import ctypes
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import llama_cpp as llama
import numpy as np
from numpy.typing import NDArray

from hushtable_models import gguf_files, hardware
from hushtable_models.backend import Backend, Way
from hushtable_models.engine import devices
from hushtable_models.engine.cores import Cores
from hushtable_models.engine.loading import metadata, open_gguf
from hushtable_models.engine.vocabulary import Vocabulary
from hushtable_models.errors import BackendError, CancelledError, ModelError, PromptTooLongError

Logits = NDArray[np.float32]
State = NDArray[np.uint8]

BATCH_TOKENS = 512
CANDIDATES = 4
# One for each section of a prompt.
SNAPSHOTS = 3
_CACHE_TYPES = {"f16": llama.GGML_TYPE_F16, "q8_0": llama.GGML_TYPE_Q8_0}
_CACHE_BYTES_PER_TOKEN = 200_000
_NO_ROOM, _ABORTED, _BAD_BATCH = 1, 2, -1
_FLASH_ON, _FLASH_OFF = llama.LLAMA_FLASH_ATTN_TYPE_ENABLED, llama.LLAMA_FLASH_ATTN_TYPE_DISABLED


class Entry(NamedTuple):
    """One token of a batch."""

    token: int
    position: int
    sequence: int
    wants_logits: bool


class Context:
    """A llama.cpp model and context, on the GPU as far as it fits. Setting `stop` ends a decode."""

    def __init__(self, path: Path, *, cache_type: str = "f16") -> None:
        self.path = path
        self.cache_type = cache_type
        self.stop = threading.Event()
        layers, trained_tokens = _shape(path)
        tokens = hardware.context_tokens(hardware.memory_bytes(), trained_tokens)
        self._way = devices.load_back_ends()
        gpu = hardware.best_gpu(devices.gpus()) if self._way == Way.USUAL else None
        needed = gguf_files.size(path) + tokens * _CACHE_BYTES_PER_TOKEN
        offload = hardware.layers_that_fit(gpu.free_bytes, needed, layers) if gpu else 0
        gpu = gpu if offload else None
        notice = None
        try:
            self._load(gpu, offload, tokens)
        except ModelError:
            if not gpu:
                raise
            notice = f"The model did not load on {gpu.name}, so it runs on the CPU."
            gpu, offload = None, 0
            self._load(gpu, offload, tokens)
        device = gpu.name if gpu else "CPU"
        self.backend = Backend(device, offload, hardware.threads(), tokens, notice, self._way)
        self.vocabulary = Vocabulary(self._model)
        # A recurrent cache cannot be rewound, and a sliding window saves only its newest tokens.
        self.keeps_all = not (
            llama.llama_model_is_hybrid(self._model)
            or llama.llama_model_is_recurrent(self._model)
            or llama.llama_model_n_swa(self._model)
        )
        self._memory: Any = llama.llama_get_memory(self._context)
        self._cores = Cores()
        self._batch = llama.llama_batch_init(BATCH_TOKENS, 0, 1)
        self._abort = llama.ggml_abort_callback(lambda _: self.stop.is_set())
        llama.llama_set_abort_callback(self._context, self._abort, ctypes.c_void_p())

    def _load(self, gpu: hardware.Gpu | None, gpu_layers: int, tokens: int) -> None:
        plain = self._way == Way.PLAIN
        self._model = open_gguf(self.path, gpu=gpu, gpu_layers=gpu_layers, plain=plain)
        params = llama.llama_context_default_params()
        params.n_ctx = tokens
        params.n_batch = params.n_ubatch = BATCH_TOKENS
        params.n_seq_max = CANDIDATES + SNAPSHOTS
        params.n_threads = params.n_threads_batch = hardware.threads()
        # On a CPU, flash attention slows the small batches that writing is made of.
        flash = gpu_layers or self.cache_type != "f16"
        params.flash_attn_type = _FLASH_ON if flash else _FLASH_OFF
        params.type_k = params.type_v = _CACHE_TYPES[self.cache_type]
        # One pool of cells makes copying a sequence free; a full window lets it rewind.
        params.kv_unified = params.swa_full = True
        self._context: Any = llama.llama_init_from_model(self._model, params)
        if not self._context:
            llama.llama_model_free(self._model)
            raise ModelError(
                f"There is not enough memory for {self.path.name}. Choose a smaller model."
            )

    def decode(self, entries: Sequence[Entry]) -> list[Logits]:
        """Evaluate tokens in one batch. The logits are views, valid until the next call."""
        if self.stop.is_set():
            raise CancelledError
        batch = self._batch
        batch.n_tokens = len(entries)
        for index, entry in enumerate(entries):
            batch.token[index] = entry.token
            batch.pos[index] = entry.position
            batch.n_seq_id[index] = 1
            batch.seq_id[index][0] = entry.sequence
            batch.logits[index] = entry.wants_logits
        llama.llama_set_n_threads(self._context, self._cores.threads, self._cores.threads)
        with self._cores.watching():
            status = llama.llama_decode(self._context, batch)
        if status == _ABORTED:
            raise CancelledError
        if status == _NO_ROOM:
            raise PromptTooLongError("The question and its tables are too long for this model.")
        if status:
            kind = ModelError if status == _BAD_BATCH else BackendError
            raise kind(f"The model failed (llama.cpp status {status}).")
        shape = (self.vocabulary.size,)
        return [
            np.ctypeslib.as_array(llama.llama_get_logits_ith(self._context, index), shape)
            for index, entry in enumerate(entries)
            if entry.wants_logits
        ]

    def forget(self, sequence: int, start: int = 0, end: int = -1) -> None:
        llama.llama_memory_seq_rm(self._memory, sequence, start, end)

    def copy(self, source: int, target: int) -> None:
        self.forget(target)
        self.append(source, target)

    def append(self, source: int, target: int) -> None:
        """Add the source's tokens to the target, which must have none at their positions."""
        llama.llama_memory_seq_cp(self._memory, source, target, -1, -1)

    def state(self, sequence: int) -> State:
        state = np.empty(llama.llama_state_seq_get_size(self._context, sequence), np.uint8)
        llama.llama_state_seq_get_data(self._context, _bytes_of(state), state.nbytes, sequence)
        return state

    def set_state(self, sequence: int, state: State) -> bool:
        return bool(
            llama.llama_state_seq_set_data(self._context, _bytes_of(state), state.nbytes, sequence)
        )

    def save(self, sequence: int, tokens: Sequence[int], file: Path) -> bool:
        array = (llama.llama_token * len(tokens))(*tokens)
        return bool(
            llama.llama_state_seq_save_file(self._context, bytes(file), sequence, array, len(array))
        )

    def restore(self, sequence: int, tokens: Sequence[int], file: Path) -> bool:
        array, count = (llama.llama_token * len(tokens))(), ctypes.c_size_t()
        size = llama.llama_state_seq_load_file(
            self._context, bytes(file), sequence, array, len(array), ctypes.byref(count)
        )
        return bool(size) and array[: count.value] == list(tokens)

    def close(self) -> None:
        llama.llama_batch_free(self._batch)
        llama.llama_free(self._context)
        llama.llama_model_free(self._model)


def _bytes_of(state: State) -> Any:
    return state.ctypes.data_as(ctypes.POINTER(ctypes.c_uint8))


def _shape(path: Path) -> tuple[int, int]:
    """The number of layers and the trained context length, without loading weights."""
    model = open_gguf(path, vocab_only=True)
    family = metadata(model, "general.architecture")
    layers, tokens = (metadata(model, f"{family}.{k}") for k in ("block_count", "context_length"))
    llama.llama_model_free(model)
    return int(layers or 1), int(tokens or 4096)
