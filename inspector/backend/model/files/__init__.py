"""From a folder or a Hugging Face name to a folder that CTranslate2 can load. Start at `prepare`."""
