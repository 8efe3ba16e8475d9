"""How likely was the right spelling? A `question` about a correction goes to the `scorers`, and gets an `answer`."""
