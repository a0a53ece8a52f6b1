"""Stored predictions, and the user's corrections to them."""
