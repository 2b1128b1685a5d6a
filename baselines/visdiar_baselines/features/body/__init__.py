"""The heads and hands that Hung and Ba measure."""
