"""A server on loopback that offers a folder, and fails where a test tells it to."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        name = self.path.rpartition("/")[2]
        self.server.asked.append(name)
        fault = next(self.server.faults.get(name, iter(())), None)
        if fault is None:
            return super().do_GET()
        if fault == "stalled":
            return self.rfile.read()  # Until the client is gone.
        if isinstance(fault, int):
            return self.send_error(fault)
        whole = Path(self.translate_path(self.path)).read_bytes()
        page = b"\n<!DOCTYPE html><html><body>Please sign in</body></html>"
        body = {"page": page, "other": whole[::-1]}.get(fault, whole[: len(whole) // 2])
        self.send_response(200)
        # "dropped" promises the whole file, "unannounced" nothing, "short" only the half it sends.
        if fault != "unannounced":
            self.send_header("Content-Length", str(len(whole if fault == "dropped" else body)))
        self.end_headers()
        return self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def serving(folder):
    """The server, with its `url`, the names `asked` for, and `faults`: an iterator by name."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        server.url, server.asked, server.faults = f"http://127.0.0.1:{server.server_port}", [], {}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
