import pytest


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path_factory):
    """Shared, so that the demo's recording is listened to once."""
    monkeypatch.setenv("TOKEN_INSPECTOR_CACHE", str(tmp_path_factory.getbasetemp() / "findings-cache"))
