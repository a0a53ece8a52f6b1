"""Rendered root systems with exact gall boxes."""
