import compileall
import os

import huggingface_hub.constants  # noqa: F401 (it reads the environment once, which must be before a test changes it)
import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from inspector import cli
from inspector.backend.tokenizer.hub import cache
from tests.support import WHISPER, published

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if os.name == "nt":  # off screen, Qt does not ask Windows for its fonts
    os.environ.setdefault("QT_QPA_FONTDIR", os.path.expandvars(r"%SYSTEMROOT%\Fonts"))
settings.register_profile(
    "quick", max_examples=60, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("quick"), max_examples=3000, derandomize=False)
settings.load_profile("quick")
# Hypothesis draws constants from whichever of our modules are loaded, so the tests' order would change the examples.
providers._get_local_constants = lambda: providers._local_constants


def pytest_sessionstart(session):
    """Where Python is told to write no bytecode, each of the window's worker processes would compile it all again."""
    if not hasattr(session.config, "workerinput"):
        compileall.compile_dir(session.config.rootpath / "inspector", quiet=2)


@pytest.fixture(autouse=True, scope="session")
def own_cache(tmp_path_factory):
    """Tests neither read nor fill the user's cache."""
    os.environ["TOKEN_INSPECTOR_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(autouse=True)
def own_store(tmp_path, monkeypatch):
    """Nor do they see the user's corrections, or each other's."""
    monkeypatch.setenv("TOKEN_INSPECTOR_DATA", f"{tmp_path}-data")


@pytest.fixture(autouse=True)
def no_refusals(monkeypatch):
    """A batch remembers a failed download for as long as its process lives."""
    monkeypatch.setattr(cache, "_refusals", None)


@pytest.fixture
def whisper():
    return published(WHISPER)


@pytest.fixture
def offline(monkeypatch, tmp_path):
    """For processes that the test starts: no network, and nothing cached."""
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty-cache"))


@pytest.fixture
def in_process(capsys):
    """Runs a command, checks its exit status, and returns what it printed."""

    def run(*arguments, status=0):
        with pytest.raises(SystemExit) as ended:
            cli.run(list(map(str, arguments)))
        assert ended.value.code == status
        return capsys.readouterr()

    return run


@pytest.fixture
def no_home(monkeypatch):
    """An account with no HOME and no entry in the password file, as in many containers."""
    pwd = pytest.importorskip("pwd", reason="Windows always has a home folder")

    def unknown(uid):
        raise KeyError(uid)

    monkeypatch.setattr(pwd, "getpwuid", unknown)
    for name in list(os.environ):
        if name in ("HOME", "TOKEN_INSPECTOR_CACHE", "TOKEN_INSPECTOR_DATA") or name.startswith("XDG_"):
            monkeypatch.delenv(name)
