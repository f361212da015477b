"""Anonymous memory that several processes map: the one copy of a table."""

import contextlib
import mmap
import os
import secrets
import sys
import weakref
from functools import cache, cached_property
from typing import Any, NamedTuple

_SEAL_FUTURE_WRITE = 0x10
# The most that macOS has always granted.
_OPEN_FILES = 10_240


def usual_limit() -> int:
    """What code, or a query, may use unless the person says otherwise."""
    import psutil

    return max(2 << 30, int(psutil.virtual_memory().total) // 3)


class Block(NamedTuple):
    """A block of shared memory.

    `handle` is a descriptor, or on Windows a name, which lasts while anyone has it mapped.
    """

    handle: int | str
    size: int

    def map(self) -> mmap.mmap:
        if sys.platform == "win32":
            return mmap.mmap(-1, self.size, tagname=str(self.handle), access=mmap.ACCESS_READ)
        return mmap.mmap(int(self.handle), self.size, access=mmap.ACCESS_READ)

    def arrow(self) -> Any:
        import pyarrow as pa

        return pa.ipc.open_file(pa.py_buffer(self.map())).read_all()


class SharedRows:
    """An Arrow file in a block, which lasts as long as this does."""

    def __init__(self, block: Block) -> None:
        self.block = block
        if isinstance(block.handle, int):
            _allow_many_open_files()
            weakref.finalize(self, os.close, block.handle)
        else:
            self._kept = block.map()

    @cached_property
    def arrow(self) -> Any:
        return self.block.arrow()


@cache
def _allow_many_open_files() -> None:
    """A table takes two descriptors, here and in the kernel, and macOS starts a process with 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
        if soft != resource.RLIM_INFINITY and soft < wanted:
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def filled(rows: Any) -> tuple[Block, Any]:
    """A block that holds this Arrow table, and what to keep until it has been handed over."""
    import pyarrow as pa

    def write(file: Any) -> None:
        with pa.ipc.new_file(file, rows.schema) as writer:
            writer.write_table(rows)

    name = f"hushtable-{secrets.token_hex(8)}"
    if sys.platform == "linux":
        import fcntl

        file = os.fdopen(os.memfd_create(name, os.MFD_ALLOW_SEALING), "w+b")
        write(file)
        file.flush()
        # F_SEAL_WRITE would fail while the system still holds a page; this one cannot.
        seals = _SEAL_FUTURE_WRITE | fcntl.F_SEAL_SHRINK | fcntl.F_SEAL_GROW
        fcntl.fcntl(file, fcntl.F_ADD_SEALS, seals)
        return Block(file.fileno(), file.tell()), file
    # Elsewhere the size must be known first, and the memory can only be mapped.
    write(counter := pa.MockOutputStream())
    size = counter.size()
    if sys.platform == "win32":
        memory = mmap.mmap(-1, size, tagname=name)
        write(pa.FixedSizeBufferWriter(pa.py_buffer(memory)))
        return Block(name, size), memory
    import _posixshmem

    writable = _posixshmem.shm_open(f"/{name}", os.O_CREAT | os.O_EXCL | os.O_RDWR, mode=0o600)
    reader = os.fdopen(_posixshmem.shm_open(f"/{name}", os.O_RDONLY), "rb", buffering=0)
    _posixshmem.shm_unlink(f"/{name}")
    os.ftruncate(writable, size)
    write(pa.FixedSizeBufferWriter(pa.py_buffer(mmap.mmap(writable, size))))
    os.close(writable)
    return Block(reader.fileno(), size), reader
