"""Files and their corrections on the disk: finding them, opening them together, and saving."""
