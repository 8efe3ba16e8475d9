"""The file in which a corpus keeps its alphabet, word list, speakers, tiers, letters and spelling rules."""
