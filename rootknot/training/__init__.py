"""Training: examples, augmentation, anchors, losses, the loop and export."""
