"""The scores that a CTC model gives every piece in every frame, and what can be worked out from them."""
