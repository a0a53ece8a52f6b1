"""One file per command, which puts its steps in order. This is the Python API."""
