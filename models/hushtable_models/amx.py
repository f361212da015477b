"""Keep weights out of llama.cpp's AMX layout, however the library was built.

GCC drops the stores that set up the AMX tiles, and the first batch of two tokens then kills the
process. Our own builds leave that code out, but `pip install` builds with llama.cpp's own flags.
The code runs only on weights in the buffer type called AMX, so that type is taken off the list from
which a model picks. Its other layouts stay: `use_extra_bufts` could only turn off all of them.
"""

import ctypes
import itertools
import sys
from collections.abc import Callable
from ctypes import POINTER, c_char_p, c_int, c_void_p
from typing import Any

_GGML_CPU_TYPE = 0


def avoid_amx() -> None:
    """Take the AMX layout off the list. Call it after loading the back ends, and before a model."""
    if layouts := weight_layouts():
        drop(layouts, lambda layout: layout_name(layout) == "AMX")


def weight_layouts() -> Any:
    """The CPU back end's own array of buffer types, which ends in null. None if it has none."""
    cpu = _function("ggml_backend_dev_by_type", c_void_p, c_int)(_GGML_CPU_TYPE)
    if not cpu:
        return None
    back_end = _function("ggml_backend_dev_backend_reg", c_void_p, c_void_p)(cpu)
    find = _function("ggml_backend_reg_get_proc_address", c_void_p, c_void_p, c_char_p)
    address = find(back_end, b"ggml_backend_dev_get_extra_bufts")
    return address and ctypes.CFUNCTYPE(POINTER(c_void_p), c_void_p)(address)(cpu)


def layout_name(layout: int) -> str:
    return str(_function("ggml_backend_buft_name", c_char_p, c_void_p)(layout).decode())


def drop(layouts: Any, unwanted: Callable[[int], bool]) -> None:
    """Remove layouts from ggml's own array, in place."""
    kept = [layout for layout in itertools.takewhile(bool, layouts) if not unwanted(layout)]
    for place, layout in enumerate([*kept, None]):
        layouts[place] = layout


def _function(name: str, result: Any, *arguments: Any) -> Any:
    from llama_cpp._ctypes_extensions import load_shared_library
    from llama_cpp._ggml import libggml, libggml_base_path

    library = libggml
    # Windows does not look for a function in the libraries that another depends on.
    if sys.platform == "win32" and not hasattr(library, name):
        library = load_shared_library("ggml-base", libggml_base_path)
    return ctypes.CFUNCTYPE(result, *arguments)((name, library))
