"""Downloads of corpora and models."""
