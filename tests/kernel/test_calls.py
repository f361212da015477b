"""Code in the kernel asks the app to run a query or a tool."""

import contextlib

import zmq
from jupyter_client.manager import KernelManager

from hushtable_kernel.client import Contents, Kernel, Limits
from hushtable_kernel.wire import Outcome


def test_a_call_that_is_made_before_the_app_has_connected_is_not_lost(monkeypatch):
    connect = KernelManager.connect_stdin

    def connect_late(manager, identity):
        manager.context.setsockopt(zmq.RECONNECT_IVL, 3000)
        return connect(manager, identity)

    monkeypatch.setattr(KernelManager, "connect_stdin", connect_late)
    contents = Contents(functions={"rate": lambda call, given_up: Outcome(7)})
    with contextlib.closing(Kernel(contents, Limits(timeout_s=15))) as kernel:
        assert kernel.run("rate()").value == 7
