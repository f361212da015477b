"""A model hub on loopback, with one tiny model."""

import contextlib
import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from hushtable_models.catalogue import Entry


class Hub(ThreadingHTTPServer):
    """Refuses every repository but test/tiny. `starts` holds where each request began."""

    def __init__(self, content):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.content, self.starts = content, []
        self.entry = Entry(
            "tiny",
            "Tiny",
            "test/tiny",
            "main",
            "tiny.gguf",
            len(content),
            hashlib.sha256(content).hexdigest(),
        )


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if not self.path.startswith("/test/tiny/"):
            self.send_error(403)
            return
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.server.starts.append(start)
        if start == len(self.server.content):
            self.send_error(416)
            return
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(self.server.content) - start))
        self.end_headers()
        with contextlib.suppress(OSError):
            self.wfile.write(self.server.content[start:])

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serving(content, monkeypatch):
    with Hub(content) as hub:
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=hub.serve_forever, args=(0.02,), daemon=True).start()
        yield hub
        hub.shutdown()
