"""Icons, the demo recording and the sample tokenizer."""
