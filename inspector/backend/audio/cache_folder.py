"""Where decoded copies of recordings are kept. The other caches lie beside it."""

import os
from pathlib import Path


def folder() -> Path:
    import platformdirs  # not at the top: reading a transcript imports this module

    named = os.environ.get("TOKEN_INSPECTOR_CACHE")
    return (Path(named) if named else platformdirs.user_cache_path("token-inspector", appauthor=False)) / "audio"
