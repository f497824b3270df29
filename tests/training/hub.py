"""As much of the Hugging Face hub as its client needs, on the loopback address."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

COMMIT = "c0" * 20


def repository(model_type, **config):
    """Enough of a model to be downloaded, among files that must not be."""
    return {
        "config.json": json.dumps({"model_type": model_type, **config}).encode(),
        "tokenizer.json": b"{}",
        "model.safetensors": bytes(3_000_000),
        "pytorch_model.bin": b"a pickle",
        "modeling_own.py": b"print()",
        "onnx/model.safetensors": b"another copy",
    }


class Hub(ThreadingHTTPServer):
    def __init__(self, repositories):
        super().__init__(("127.0.0.1", 0), _Answer)
        self.repositories, self.requests, self.status = repositories, [], None
        self.address = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def downloads(self):
        """The files that were fetched, by repository."""
        found = {}
        for method, path, _ in self.requests:
            name, resolved, file = path[1:].partition(f"/resolve/{COMMIT}/")
            if method == "GET" and resolved:
                found.setdefault(name, set()).add(file)
        return found


class _Answer(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, path = self.server, self.path.partition("?")[0]
        hub.requests.append((self.command, path, self.headers["User-Agent"]))
        name, _, file = path.removeprefix("/api/models")[1:].partition(f"/resolve/{COMMIT}/")
        files = hub.repositories.get(name)
        if hub.status:
            self._send(hub.status, b"<html>Please sign in to the network.</html>")
        elif files is None:
            self._send(404, b"{}", {"X-Error-Code": "RepoNotFound"})
        elif file:
            self._send(200, files[file], {"X-Repo-Commit": COMMIT, "ETag": hashlib.sha256(files[file]).hexdigest()})
        else:
            siblings, config = [{"rfilename": one} for one in files], json.loads(files["config.json"])
            self._send(200, json.dumps({"id": name, "sha": COMMIT, "siblings": siblings, "config": config}).encode())

    do_HEAD = do_GET

    def _send(self, status, body, headers=()):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **dict(headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, *_):
        pass
