"""Results: what one holds, how outputs become one, and where it is stored."""
