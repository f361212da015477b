"""Safetensors checkpoints as 16-bit GGUF files, one module an architecture, without PyTorch."""
