"""What a tokenizer does to a text, and what its vocabulary holds, in the forms that the pages show."""
