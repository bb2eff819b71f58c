"""A small stand-in for huggingface.co, on this machine."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

REPOSITORY, REVISION = "owner/tiny", "a" * 40
TOKENIZER = {
    "version": "1.0",
    "pre_tokenizer": {"type": "Whitespace"},
    "model": {"type": "WordLevel", "vocab": {"?": 0, "cats": 1, "nap": 2}, "unk_token": "?"},
}


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.revision = REVISION
        self.files = {
            "tokenizer.json": json.dumps(TOKENIZER).encode(),
            "onnx/model.onnx": bytes(range(256)) * 8000,
            "sentence_bert_config.json": b"{}",
            "pytorch_model.bin": b"a pickle",
            "modeling.py": b"print('remote code')",
        }
        self.requests = []
        self.faults = {}
        """What goes wrong with a file, once: it "stalls" or "breaks" halfway, or is "damaged"."""
        self.stalled, self.released = threading.Event(), threading.Event()

    def fetched(self):
        return [path.split("/", 5)[5] for method, path in self.requests if method == "FILE"]


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_HEAD(self):
        self.do_GET()

    def do_GET(self):
        hub, path = self.server, self.path.partition("?")[0]
        name = path.removeprefix(f"/{REPOSITORY}/resolve/{hub.revision}/")
        is_fetch = name in hub.files and self.command == "GET"
        hub.requests.append(("FILE" if is_fetch else self.command, path))
        if path.startswith(f"/api/models/{REPOSITORY}"):
            siblings = [{"rfilename": each} for each in hub.files]
            about = {"id": REPOSITORY, "sha": hub.revision, "siblings": siblings}
            self._send(json.dumps(about | {"cardData": {"license": "cc0-1.0"}}).encode())
        elif name in hub.files:
            self._send(hub.files[name], hub.faults.pop(name, "") if is_fetch else "")
        else:
            self.send_error(404)

    def _send(self, content, fault=""):
        if len(content) > 1000:
            checksum = hashlib.sha256(content).hexdigest()
        else:
            checksum = hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("ETag", f'"{checksum}"')
        self.send_header("X-Repo-Commit", self.server.revision)
        self.end_headers()
        if self.command == "HEAD":
            return
        if fault == "damaged":
            content = content[::-1]
        elif fault:
            content = content[: len(content) // 2]
        self.wfile.write(content)
        if fault == "stalls":
            self.server.stalled.set()
            self.server.released.wait(60)
