"""ELAN and Praat files, and which of their tiers are whose."""
