"""The real model process, which is killed on its first batch unless it runs in a safe enough way.

`python crashing.py SAFE_WAY MOMENT ARGUMENTS_OF_THE_WORKER`
"""

import os
import sys

from hushtable_models import client
from hushtable_models.backend import Way


def crash_until(monkeypatch, safe, moment="llama_decode"):
    """With `safe` None, no way is. `moment` is the function of llama.cpp that does not return."""
    monkeypatch.setattr(client, "WORKER", (sys.executable, "-P", __file__, safe or "", moment))


if __name__ == "__main__":
    import llama_cpp
    import psutil

    from hushtable_models import worker

    safe, moment, *arguments = sys.argv[1:]
    if not safe or list(Way).index(Way(arguments[-1])) < list(Way).index(Way(safe)):
        setattr(llama_cpp, moment, lambda *_: psutil.Process(os.getpid()).kill())
    worker.main(arguments)
