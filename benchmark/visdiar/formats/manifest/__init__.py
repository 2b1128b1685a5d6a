"""Everything about `dataset.toml`."""
