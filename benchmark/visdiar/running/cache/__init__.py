"""The cache: its keys, its features and its folder."""
