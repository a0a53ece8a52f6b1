"""From photos to plants to cultivars: classes, ANOVA and comparisons."""
