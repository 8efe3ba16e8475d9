"""Can this tokenizer write my language?"""
