"""Fetching, against a stand-in for Hugging Face on this machine."""

import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support import stand_in

FILES = {path.name: path.read_bytes() for path in stand_in("sai_bare").iterdir()} | {
    "model.safetensors": b"",
    "run.py": b"",
}
COMMIT = "a" * 40
REFUSALS = {"gated": (403, "GatedRepo"), "unknown": (404, "RepoNotFound"), "busy": (429, "")}


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def do_HEAD(self):
        self.server.asked.append(self.path)
        status, code = next((refusal for name, refusal in REFUSALS.items() if name in self.path), (200, ""))
        listing = {
            "id": "lab/open",
            "sha": COMMIT,
            "siblings": [{"rfilename": name, "size": len(data)} for name, data in FILES.items()],
        }
        body = FILES.get(self.path.rpartition("/")[2], json.dumps(listing).encode())
        self.send_response(status)
        for name, value in {
            "X-Error-Code": code,
            "X-Repo-Commit": COMMIT,
            "ETag": f'"{len(body):040x}"',
            "Content-Length": len(body),
        }.items():
            self.send_header(name, value)
        self.end_headers()
        return body

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.asked = []
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        monkeypatch.chdir(tmp_path)
        yield server.asked
        server.shutdown()


def encode(name):
    return subprocess.run(
        [sys.executable, "-m", "inspector", "encode", "-t", name, "private"], capture_output=True, encoding="utf-8"
    )


def test_only_tokenizer_files_are_fetched_and_only_once(hub):
    assert encode("lab/open").returncode == 0
    assert {path.rpartition("/")[2] for path in hub if "/resolve/" in path} == {
        "tokenizer.model",
        "tokenizer_config.json",
    }
    hub.clear()
    assert encode("lab/open").returncode == 0
    assert hub == []


@pytest.mark.parametrize(
    ("name", "advice"),
    [("gated", "Accept its terms"), ("unknown", "Check the spelling"), ("busy", "error 429. Try again")],
)
def test_a_refusal_says_what_to_do(hub, name, advice):
    result = encode(f"lab/{name}")
    assert result.returncode == 1
    assert advice in result.stderr


def test_a_mistyped_path_is_not_sent_anywhere(hub, tmp_path):
    (tmp_path / "fieldwork").mkdir()
    assert "does not exist" in encode("fieldwork/speaker-names").stderr
    assert hub == []


def test_offline_says_what_to_do(offline):
    assert "cannot be reached. Try again when online" in encode("lab/open").stderr
