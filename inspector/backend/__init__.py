"""All the work, with no Qt. The command line and the window both call it."""
