"""Fetching, against a stand-in for Hugging Face on this machine."""

import json
import logging
import os
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from hashlib import sha1
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from huggingface_hub import close_session, constants, file_download, get_session

from inspector import InspectorError, load_tokenizer
from inspector.backend.base import progress
from inspector.backend.base.errors import TokenizerUnavailableError
from inspector.backend.model.files import fetch
from inspector.backend.tokenizer.hub import cache as hub_module
from inspector.backend.tokenizer.hub import timeouts
from tests.support import RECORDINGS, stand_in, written

MODEL, CONFIG = "tokenizer.model", "tokenizer_config.json"
FILES = {path.name: path.read_bytes() for path in sorted(stand_in("sai_bare").iterdir())} | {
    "model.safetensors": b"",
    "run.py": b"",
}
COMMIT = "a" * 40
LISTING = {"id": "lab/open", "sha": COMMIT, "siblings": [{"rfilename": n, "size": len(d)} for n, d in FILES.items()]}
REFUSALS = {"gated": (403, "GatedRepo"), "unknown": (404, "RepoNotFound"), "busy": (429, ""), "down": (503, "")}
LOOKUP, HEAD, GET = ("GET", "open"), ("HEAD", CONFIG), ("GET", CONFIG)


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(step := (self.command, self.path.partition("?")[0].rpartition("/")[2]))
        self.server.told += self.headers.values()
        faults = self.server.faults.get(step)
        fault = faults.pop(0) if faults else None
        if fault == "silent":
            self.server.ended.wait()
        if fault in ("silent", "dropped"):
            return
        status, code = REFUSALS.get(fault, (307 if fault == "moved" else 200, ""))
        body = b"<html>Sign in</html>" if fault == "portal" else FILES.get(step[1], json.dumps(LISTING).encode())
        self.send_response(status)
        for name, value in {
            "X-Error-Code": code,
            "X-Repo-Commit": COMMIT,
            "ETag": f'"{sha1(body).hexdigest()}"',
            "Content-Length": len(body),
            "Retry-After": 300,
            "X-Xet-Hash": "b" * 64,
            "X-Xet-Refresh-Route": f"http://127.0.0.1:{self.server.server_port}/xet",
        }.items():
            self.send_header(name, value)
        if fault == "moved":
            self.send_header("Location", f"/moved{self.path}")
        self.end_headers()
        if self.command == "GET":
            with suppress(OSError):  # the client may have given up
                self.wfile.write(body[: len(body) // 2] if fault in ("cut", "stalled") else body)
        if fault == "stalled":
            self.server.ended.wait()

    def do_HEAD(self):
        self.do_GET()

    def log_message(self, *_):
        pass


def point_at(port, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", endpoint := f"http://127.0.0.1:{port}")
    monkeypatch.setattr(constants, "ENDPOINT", endpoint)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", endpoint + "/{repo_id}/resolve/{revision}/{filename}")


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """For this process, and for those that the test starts."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.asked, server.told, server.faults, server.ended = [], [], {}, threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        point_at(server.server_port, monkeypatch)
        for name, value in {"HF_HUB_CACHE": str(tmp_path / "cache"), "HF_HUB_OFFLINE": ""}.items():
            monkeypatch.setenv(name, value)
            monkeypatch.setattr(constants, name, value)
        monkeypatch.setattr(file_download, "time", SimpleNamespace(sleep=lambda _: None))  # between its tries
        monkeypatch.chdir(tmp_path)
        yield server
        server.ended.set()
        server.shutdown()


def command(*arguments):
    return subprocess.run([sys.executable, "-m", "inspector", *arguments], capture_output=True, encoding="utf-8")


def test_only_tokenizer_files_are_fetched_and_only_once(hub):
    reports, hooks = [], {name: list(each) for name, each in get_session().event_hooks.items()}
    with progress.listening(lambda *state: reports.append(state)):
        assert load_tokenizer("lab/open").family == "sai"
    assert {name for _, name in hub.asked} == {"open", MODEL, CONFIG}
    assert (f"Fetching lab/open: {MODEL}", 1) in reports
    assert get_session().event_hooks == hooks
    hub.asked.clear()
    assert load_tokenizer("lab/open").family == "sai"
    assert hub.asked == []


@pytest.mark.parametrize(
    ("step", "fault", "advice", "tries"),
    [
        (LOOKUP, "unknown", "Check the spelling", 1),
        (LOOKUP, "busy", "too many requests.*in a few minutes", 1),
        (LOOKUP, "portal", "sign-in page", 1),
        (LOOKUP, "silent", "cannot be reached", 1),
        (HEAD, "gated", "Accept its terms", 1),
        (HEAD, "busy", "too many requests", 1),
        (HEAD, "down", "error 503", 1),
        (HEAD, "dropped", "broke off", 1),
        (GET, "busy", "too many requests", 1),
        (GET, "cut", "broke off", 3),
        (GET, "portal", "cannot be reached", 1),
        (GET, "stalled", "stood still", 1),
    ],
)
def test_a_failure_says_what_to_do_and_leaves_nothing_in_the_way(hub, monkeypatch, step, fault, advice, tries):
    hub.faults[step] = [fault] * 20
    with monkeypatch.context() as patch:
        if fault in ("silent", "stalled"):
            patch.setattr(timeouts, "TIMEOUT_S", 0.7)
        with pytest.raises(TokenizerUnavailableError, match=advice):
            load_tokenizer("lab/open")
    assert hub.asked.count(step) == tries
    assert hub_module.cached_folder("lab/open") is None  # the model file alone would load as another family
    hub.faults.clear()
    assert load_tokenizer("lab/open").family == "sai"


def test_a_download_that_is_cut_once_is_tried_again(hub):
    hub.faults["GET", MODEL] = ["cut"]
    assert load_tokenizer("lab/open").files.contents[MODEL] == FILES[MODEL]


def test_redirects_are_followed(hub):
    hub.faults = {step: ["moved"] for step in (LOOKUP, HEAD, GET)}
    assert load_tokenizer("lab/open").files.contents[CONFIG] == FILES[CONFIG]


def test_a_refused_connection_says_what_to_do(hub, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        point_at(deaf.getsockname()[1], monkeypatch)
        with pytest.raises(TokenizerUnavailableError, match=r"cannot be reached\. Try again when online"):
            load_tokenizer("lab/open")


def test_a_download_past_the_limit_is_stopped(hub, monkeypatch):
    monkeypatch.setattr(timeouts, "MAX_TOKENIZER_BYTES", len(FILES[MODEL]) - 1)
    with pytest.raises(TokenizerUnavailableError, match="larger than the limit"):
        load_tokenizer("lab/open")


def test_a_cache_that_cannot_be_written_is_named(hub, tmp_path):
    written(tmp_path, "cache", "a file in its place")
    with pytest.raises(TokenizerUnavailableError, match=r"cannot be kept in .*cache"):
        load_tokenizer("lab/open")


@pytest.mark.parametrize(("name", "size"), [(MODEL, 0), (MODEL, 100), (CONFIG, 5)])
def test_a_damaged_copy_is_fetched_again(hub, name, size):
    (load_tokenizer("lab/open").files.folder / name).write_bytes(FILES[name][:size])
    hub.faults[LOOKUP] = ["down"]
    with pytest.raises(TokenizerUnavailableError, match="is damaged on this computer"):
        load_tokenizer("lab/open")
    assert load_tokenizer("lab/open").files.contents[name] == FILES[name]


def test_no_login_is_sent_and_nothing_else_is_asked(hub, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("HF_TOKEN", "hf_private")
    assert command("encode", "-t", "lab/open", "a").returncode == 0
    assert {name for _, name in hub.asked} == {"open", MODEL, CONFIG}
    assert [each for each in hub.told if "hf_private" in each] == []


@pytest.mark.parametrize("fault", [None, "down"])
def test_the_callers_own_settings_are_left_as_they_were(hub, monkeypatch, caplog, fault):
    names = ("HF_HUB_DISABLE_IMPLICIT_TOKEN", "HF_HUB_DISABLE_TELEMETRY", "HF_HUB_DISABLE_XET")
    for name in names:
        monkeypatch.setattr(constants, name, False)
    caplog.set_level(logging.INFO, "huggingface_hub")
    hub.faults[HEAD] = [fault]
    with suppress(TokenizerUnavailableError):
        load_tokenizer("lab/open")
    assert HEAD in hub.asked
    assert [name for name in names if getattr(constants, name)] == []
    assert logging.getLogger("huggingface_hub").level == logging.INFO


def test_a_batch_asks_a_dead_network_once(hub, tmp_path):
    dump = (RECORDINGS / "jfk/openai-whisper.tiny.words.json").read_bytes()
    files = [written(tmp_path, f"{day}.json", dump) for day in range(3)]
    hub.faults[step := ("GET", "whisper-tiny")] = ["dropped"] * 20
    result = command("export", *files, "-o", "out", "--to", "srt")
    assert (result.returncode, result.stderr.count("cannot be reached")) == (0, 3)
    assert hub.asked == [step]


def test_a_mistyped_path_is_not_sent_anywhere(hub, tmp_path):
    (tmp_path / "fieldwork").mkdir()
    with pytest.raises(InspectorError, match="does not exist"):
        load_tokenizer("fieldwork/speaker-names")
    assert hub.asked == []


def test_offline_says_what_to_do(offline):
    assert "HF_HUB_OFFLINE forbids fetching" in command("encode", "-t", "lab/open", "a").stderr


@pytest.mark.parametrize("commit", [COMMIT, "c" * 40])
def test_a_failed_fetch_leaves_a_working_copy_working(hub, monkeypatch, commit):
    (load_tokenizer("lab/open").files.folder / CONFIG).unlink()  # as another program would have cached it
    monkeypatch.setitem(LISTING, "sha", commit)
    monkeypatch.setitem(globals(), "COMMIT", commit)
    monkeypatch.setitem(FILES, CONFIG, FILES[CONFIG] + b"\n")
    hub.faults[HEAD] = ["down"]
    before = load_tokenizer("lab/open").files.folder
    hub.faults[LOOKUP] = ["down"]
    assert load_tokenizer("lab/open").files.folder == before == hub_module.cached_folder("lab/open")
    assert load_tokenizer("lab/open").family == "sai"


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("lab/open@v2", "lab/open@v2"),
        ("lab/open/data/lang", "lab/open/data/lang"),
        ("lab/open@v2/data/lang", "lab/open/data/lang@v2"),
        ("https://huggingface.co/lab/open?library=transformers", "lab/open"),
        ("hf.co/lab/open/tree/refs%2Fpr%2F1/data/lang/", "lab/open/data/lang@refs/pr/1"),
        (f"https://huggingface.co/lab/open/blob/main/data/lang/{CONFIG}", f"lab/open/data/lang/{CONFIG}@main"),
    ],
)
def test_a_folder_a_revision_or_an_address(hub, monkeypatch, typed, name):
    if "data" in typed:
        monkeypatch.setitem(LISTING, "siblings", [{"rfilename": f"data/lang/{each}"} for each in FILES])
        with pytest.raises(TokenizerUnavailableError, match="Try lab/open/data/lang"):
            load_tokenizer("lab/open")
    tokenizer = load_tokenizer(typed)
    assert (tokenizer.family, tokenizer.files.source) == ("sai", name)
    assert (("GET", "v2") in hub.asked) == ("v2" in typed)
    hub.asked.clear()
    assert (load_tokenizer(name).family, hub.asked) == ("sai", [])


@pytest.mark.parametrize("source", ["lang/bpe/tokens.txt", "lab/open/../x", "lab/open@../x", "https://lab.invalid/a/b"])
def test_other_paths_and_addresses_are_not_sent_anywhere(hub, source):
    with pytest.raises(InspectorError, match=r"does not exist|not the address of a model"):
        load_tokenizer(source)
    assert hub.asked == []


@pytest.mark.parametrize(
    ("setting", "value", "message"),
    [
        ("ALL_PROXY", "socks5://me:secret@127.0.0.1:{deaf}", "ALL_PROXY names a SOCKS proxy"),
        ("ALL_PROXY", "socks://127.0.0.1:{deaf}", "ALL_PROXY names a SOCKS proxy"),
        ("HTTP_PROXY", "http://me:secret@127.0.0.1:{deaf}", "HTTP_PROXY names a proxy"),
        ("SSL_CERT_FILE", "gone.pem", "SSL_CERT_FILE names gone.pem, which does not exist"),
        ("SSL_CERT_FILE", __file__, "which holds no certificates"),
    ],
)
def test_the_setting_at_fault_is_named(hub, monkeypatch, tmp_path, setting, value, message):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv(setting, value.format(deaf=deaf.getsockname()[1]))
        close_session()  # the library reads these settings when it makes its client
        try:
            for attempt in (load_tokenizer, lambda name: fetch.look_up(name, tmp_path)):
                with pytest.raises(InspectorError, match=f"(?i){message}") as refusal:
                    attempt("lab/open")
                assert "secret" not in str(refusal.value)
        finally:
            close_session()
