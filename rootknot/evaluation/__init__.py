"""How well a model agrees with labelled boxes and with counts."""
