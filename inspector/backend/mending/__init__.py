"""Making a tokenizer that can write a language: by adding letters to one, or by building a new one."""
