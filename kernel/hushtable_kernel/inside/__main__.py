"""Start the kernel, confined. The order of these steps matters."""

import json
import sys
import time
from pathlib import Path


def main(connection_file: str, settings_json: str) -> None:
    settings = json.loads(settings_json)
    confined = sys.platform == "linux" and settings["confined"]
    if sys.platform == "linux":
        from hushtable_kernel.inside import linux

        linux.die_with_app(settings["lifeline"])
        linux.limit_resources(settings["memory_bytes"])
    if confined:
        linux.restrict_files(Path.cwd())

    from ipykernel.kernelapp import IPKernelApp

    from hushtable_kernel.inside.cells import map_table
    from hushtable_kernel.inside.kernel import TableKernel

    TableKernel.tables = {name: map_table(fd) for name, fd in settings["tables"].items()}
    app = IPKernelApp.instance(kernel_class=TableKernel, capture_fd_output=False)
    app.initialize(["-f", connection_file])
    # Sending a long reply without a copy starts a ZeroMQ context, which aborts under seccomp.
    app.session.copy_threshold = sys.maxsize
    # The heartbeat binds its socket on its own thread, which seccomp would refuse.
    while not Path(f"{app.ip}-{app.hb_port}").exists():
        time.sleep(0.005)
    if confined:
        linux.restrict_calls()
    app.start()


main(*sys.argv[1:])
