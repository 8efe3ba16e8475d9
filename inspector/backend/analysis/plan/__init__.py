"""The listening plan: where a limited time for listening reaches the most errors."""
