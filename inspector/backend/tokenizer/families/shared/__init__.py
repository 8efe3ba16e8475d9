"""The parts that several tokenizer families are made of."""
