"""One transcript set against another."""
