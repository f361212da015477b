"""A model hub on loopback, with one tiny model and whatever else a test puts there."""

import contextlib
import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from hushtable_models.catalogue import Entry, Weights


class Hub(ThreadingHTTPServer):
    """Refuses all that it was not given. `starts` holds where each request for Tiny began.

    `mishaps` befall the next requests: an HTTP status, or "cut" to hang up half way.
    """

    def __init__(self, content):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.content, self.starts, self.mishaps, self.files = content, [], [], {}
        self.entry = self.offer("Tiny", {"tiny.gguf": content})

    def offer(self, title, files, **settings):
        name = title.lower()
        self.files |= {f"/test/{name}/resolve/main/{file}": data for file, data in files.items()}
        weights = tuple(
            Weights(file, len(data), hashlib.sha256(data).hexdigest())
            for file, data in sorted(files.items())
            if file.endswith((".gguf", ".safetensors"))
        )
        return Entry(name, title, f"test/{name}", "main", weights, **settings)

    def offer_folder(self, folder, **settings):
        files = {file.name: file.read_bytes() for file in folder.iterdir()}
        return self.offer(folder.name, files, quantization="Q8_0", **settings)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if (content := self.server.files.get(self.path)) is None:
            self.send_error(403)
            return
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        if self.path.endswith("tiny.gguf"):
            self.server.starts.append(start)
        mishap = self.server.mishaps.pop(0) if self.server.mishaps else None
        if isinstance(mishap, int) or start == len(content):
            self.send_error(mishap or 416)
            return
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(content) - start))
        self.end_headers()
        with contextlib.suppress(OSError):
            self.wfile.write(content[start : (start + len(content)) // 2 if mishap else None])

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
