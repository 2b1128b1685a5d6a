"""The contract that every system keeps, and a first system that keeps it."""
