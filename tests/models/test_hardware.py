import ctypes
import sys
from pathlib import Path

import llama_cpp
import pytest

from hushtable_models import hardware
from hushtable_models.backend import Way
from hushtable_models.catalogue import recommended
from hushtable_models.engine import devices
from hushtable_models.engine.context import Context
from hushtable_models.engine.cores import threads_beside
from hushtable_models.errors import ModelError
from hushtable_models.hardware import GIB, Gpu
from tests.models.tiny import write_tiny_model


def gpu(gigabytes, integrated=False):
    return Gpu(f"Card {gigabytes}", gigabytes * GIB, gigabytes * GIB, integrated)


@pytest.mark.parametrize(("memory", "gpus", "name"), [
    (4, [], "smollm3-3b"), (7.6, [], "qwen3-4b"), (64, [], "qwen3-4b"),
    (16, [gpu(12, integrated=True)], "qwen3-4b"), (32, [gpu(2)], "qwen3-4b"),
    (32, [gpu(4), gpu(4)], "qwen3-4b"), (16, [gpu(8)], "qwen3.5-9b"),
    (32, [gpu(8), gpu(8)], "qwen3.5-9b"), (32, [gpu(24)], "gemma-4-26b"),
])  # fmt: skip
def test_the_recommendation_follows_the_hardware(memory, gpus, name):
    names = [entry.name for entry in recommended(int(memory * GIB), hardware.card_bytes(gpus))]
    assert (names[0], names[-1]) == (name, "smollm3-3b")


def test_the_model_goes_on_the_card_with_most_room():
    assert hardware.best_gpu([gpu(16, integrated=True), gpu(4), gpu(8)]) == gpu(8)


def test_layers_offloaded_follow_free_memory():
    fits = [hardware.layers_that_fit(int(free * GIB), 4 * GIB, 31) for free in (0.5, 2.75, 24)]
    assert fits == [0, 16, 32]


def test_gpus_are_listed_by_a_process_whose_crash_does_no_harm(monkeypatch, caplog):
    assert [each.name for each in hardware.gpus.__wrapped__()] == [g.name for g in devices.gpus()]
    assert not caplog.text
    monkeypatch.setattr(hardware, "WORKER", (sys.executable, "-c", "import os; os._exit(139)"))
    assert hardware.gpus.__wrapped__() == []


def test_a_gpu_that_fails_to_load_gives_way_to_the_cpu(tmp_path, monkeypatch):
    load = Context._load

    def fail_on_gpu(self, card, *rest):
        if card:
            raise ModelError("no room")
        load(self, card, *rest)

    monkeypatch.setattr(devices, "gpus", lambda: [gpu(8)])
    monkeypatch.setattr(Context, "_load", fail_on_gpu)
    backend = Context(write_tiny_model(tmp_path / "tiny.gguf")).backend
    assert backend.device == "CPU"
    assert backend.notice == "The model did not load on Card 8, so it runs on the CPU."


@pytest.mark.parametrize("way", [Way.CPU, Way.PLAIN])
def test_the_safer_ways_give_llama_cpp_an_empty_list_of_devices(tmp_path, monkeypatch, way):
    load, seen = llama_cpp.llama_model_load_from_file, []

    def watched(path, params):
        first_device = ctypes.c_void_p.from_address(params.devices).value
        seen.append((first_device, params.n_gpu_layers, params.use_extra_bufts))
        return load(path, params)

    devices.load_back_ends()
    monkeypatch.setattr(devices, "_chosen", way)
    monkeypatch.setattr(devices, "gpus", lambda: [gpu(8)])
    monkeypatch.setattr(llama_cpp, "llama_model_load_from_file", watched)
    Context(write_tiny_model(tmp_path / "tiny.gguf")).close()
    assert seen[-1] == (None, 0, way == Way.CPU)


@pytest.mark.parametrize(("scores", "fastest", "plain"), [
    ({"x64": 1, "haswell": 60, "icelake": 900, "sapphirerapids": 0}, "icelake", "haswell"),
    ({"x64": 1, "sse42": 5, "haswell": 60, "icelake": 0}, "haswell", "x64"),
    ({"armv8.0_1": 1, "armv8.2_1": 3}, "armv8.2_1", "armv8.0_1"),
])  # fmt: skip
def test_the_plain_way_takes_an_older_instruction_set(scores, fastest, plain):
    files = {Path(f"libggml-cpu-{name}.so"): score for name, score in scores.items()}
    chosen = [devices.cpu_library(files, way).name for way in (Way.CPU, Way.PLAIN)]
    assert chosen == [f"libggml-cpu-{name}.so" for name in (fastest, plain)]


@pytest.mark.parametrize(("others", "cores", "most", "threads"), [
    (0.1, 2, 2, 2), (0.5, 2, 2, 1), (2, 2, 2, 1), (1, 8, 4, 4), (5, 8, 4, 3),
])  # fmt: skip
def test_cores_that_other_programs_use_are_left_to_them(others, cores, most, threads):
    assert threads_beside(others, cores, most) == threads
