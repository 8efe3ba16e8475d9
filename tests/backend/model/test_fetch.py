"""Fetching a model, from a stand-in for Hugging Face on this machine."""

import json
import re
import threading
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from inspector import InspectorError
from inspector.backend.base import progress
from inspector.backend.base.errors import ModelNotHereError
from inspector.backend.model import whisper
from inspector.backend.model.files import fetch
from inspector.backend.model.files.prepare import download_size, is_here, models_folder
from inspector.backend.tokenizer.hub import timeouts

NAME = "lab/tuned"
WEIGHTS = "model.safetensors"
PART = 50_000


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        file = self.path.partition("?")[0].rpartition("/")[2]
        listing = {"id": NAME, "sha": "a" * 40, "siblings": [{"rfilename": each} for each in self.server.files]}
        whole = body = self.server.files.get(file, json.dumps(listing).encode())
        fault = None
        if wanted := re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", "")):
            self.server.asked.append(step := (file, int(wanted[1])))
            fault = self.server.faults.pop(step, None)
            body = whole[step[1] : int(wanted[2]) + 1]
        status = 404 if NAME not in self.path else 206 if wanted else 200
        status, body = {"garbled": (206, bytes(len(body))), "whole": (200, whole)}.get(fault, (status, body))
        self.send_response(status)
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("ETag", f'"{sha256(whole).hexdigest()}"')
        self.send_header("Content-Length", len(body))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[: len(body) // 2] if fault == "cut" else body)

    def do_HEAD(self):
        self.do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(model, monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files = {path.name: path.read_bytes() for path in model.iterdir()}
        server.files |= {"pytorch_model.bin": b"pickle", "run.py": b""}
        server.asked, server.faults = [], {}
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        endpoint = f"http://127.0.0.1:{server.server_port}"
        for name, value in {
            "ENDPOINT": endpoint,
            "HUGGINGFACE_CO_URL_TEMPLATE": endpoint + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_HUB_OFFLINE": False,
        }.items():
            monkeypatch.setattr(constants, name, value)
        monkeypatch.setenv("TOKEN_INSPECTOR_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(fetch, "_PART", PART)
        whisper._kept_for.cache_clear()
        yield server
        server.shutdown()


def test_weights_are_fetched_only_when_asked_with_their_size_known_before(hub, model, scores_of):
    with pytest.raises(ModelNotHereError, match="lab/tuned is not on this computer"):
        scores_of(NAME)
    assert hub.asked == []
    assert download_size(NAME) == len(hub.files[WEIGHTS])
    assert {file for file, _ in hub.asked} == {"config.json", "tokenizer.json"}

    reports = []
    with progress.listening(lambda *state: reports.append(state)):
        assert scores_of(NAME, may_fetch=True) == scores_of(model)
    fractions = [fraction for activity, fraction in reports if activity == "Fetching lab/tuned (1 MB)"]
    assert fractions == sorted(fractions)
    assert fractions[0] < 0.5 < fractions[-1] == 1
    assert {file for file, _ in hub.asked} == {"config.json", "tokenizer.json", WEIGHTS}
    assert not list(models_folder().rglob(WEIGHTS))

    hub.asked.clear()
    assert (is_here(NAME), download_size(NAME)) == (True, 0)
    assert scores_of(f"https://huggingface.co/{NAME}") == scores_of(model)
    assert hub.asked == []


def test_a_broken_download_carries_on_and_a_garbled_one_is_fetched_again(hub):
    hub.faults = {(WEIGHTS, PART): "cut", (WEIGHTS, 0): "garbled"}
    with pytest.raises(InspectorError, match=r"lab/tuned is not on this computer.*Try again"):
        whisper.load_model(NAME, may_fetch=True)
    hub.asked.clear()
    with pytest.raises(InspectorError, match=r"model\.safetensors arrived damaged"):
        whisper.load_model(NAME, may_fetch=True)
    assert hub.asked[0] == (WEIGHTS, PART * 3 // 2)
    hub.faults = {(WEIGHTS, PART): "whole"}
    assert whisper.load_model(NAME, may_fetch=True).name == NAME


def test_a_wrong_name_or_a_pickle_is_refused_before_any_weights(hub):
    with pytest.raises(InspectorError, match="no public model of that name"):
        whisper.load_model("lab/other", may_fetch=True)
    del hub.files[WEIGHTS]
    with pytest.raises(InspectorError, match=r"only in pytorch_model\.bin, a pickle"):
        whisper.load_model(NAME, may_fetch=True)
    assert {file for file, _ in hub.asked} == {"config.json", "tokenizer.json"}


def test_a_proxy_may_send_at_once_more_than_any_tokenizer_takes(hub, monkeypatch):
    monkeypatch.setattr(timeouts, "MAX_TOKENIZER_BYTES", 2 * PART)
    hub.faults = {(WEIGHTS, 0): "whole"}
    assert whisper.load_model(NAME, may_fetch=True).name == NAME
