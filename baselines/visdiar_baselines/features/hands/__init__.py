"""Where a person's hands are, and how fast they move."""
