"""What the view models of several pages use: jobs, notices, preferences and table models."""
