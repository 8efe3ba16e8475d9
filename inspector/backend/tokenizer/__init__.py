"""Loading tokenizers, and what can be learnt from them."""
