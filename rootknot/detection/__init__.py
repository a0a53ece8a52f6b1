"""From pixels to a `Prediction`: boxes, a map of the root, and raw measures of quality."""
