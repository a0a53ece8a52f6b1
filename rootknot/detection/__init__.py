"""From pixels to boxes: tiling, merging, the model file and its runtimes."""
