"""What the window asks a worker process for. Each task puts several parts of the backend together."""
