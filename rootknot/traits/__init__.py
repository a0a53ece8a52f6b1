"""From a prediction and its corrections to values and flags. A file per trait or flag."""
