"""The systems of Hung and Ba (2009)."""
