import pytest
from huggingface_hub import constants


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    """A damaged file may name any tokenizer."""
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
