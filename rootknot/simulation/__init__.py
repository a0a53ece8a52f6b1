"""Rendered roots and leaves with exact labels."""
