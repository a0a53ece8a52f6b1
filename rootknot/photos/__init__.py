"""Find photos, decode them upright, read their IDs and judge their quality."""
