"""One replacement in many places: the list to tick, making and undoing a run, and the offer after a correction."""
