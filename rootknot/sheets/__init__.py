"""The user's sheet of plants, and which plant is on which photo."""
