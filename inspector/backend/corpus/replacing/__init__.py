"""One replacement in many transcripts: listing it, making it, and taking it back."""
