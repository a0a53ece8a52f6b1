"""Printed tags, which give a photo its plant and its scale."""
