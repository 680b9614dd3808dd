"""A stand-in for the hub, on loopback, with one user and one model. It prints its address."""

import hashlib
import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

COMMIT = "1" * 40
FILES = ["config.json", "model.onnx", "notes.md", "weights.bin"]
USER = {
    "type": "user",
    "name": "tester",
    "orgs": [],
    "auth": {"accessToken": {"displayName": "test", "role": "read"}},
}
MODEL = {"id": "lab/tiny", "sha": COMMIT, "siblings": [{"rfilename": name} for name in FILES]}


class Hub(BaseHTTPRequestHandler):
    def body(self):
        name = self.path.rpartition("/")[2]
        if self.path == "/api/whoami-v2":
            return json.dumps(USER)
        if self.path.startswith("/api/models/lab/tiny/revision/"):
            return json.dumps(MODEL)
        if self.path.startswith("/lab/tiny/resolve/") and name in FILES:
            return name
        return None

    def do_HEAD(self):
        body = self.body()
        if body is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", hashlib.sha1(body.encode()).hexdigest())
        self.send_header("X-Repo-Commit", COMMIT)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write((self.body() or "").encode())


server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
print(f"http://127.0.0.1:{server.server_port}", flush=True)
server.serve_forever()
