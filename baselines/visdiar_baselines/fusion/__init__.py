"""A trained system that combines every cue on offer."""
