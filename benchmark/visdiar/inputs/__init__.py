"""What a recording can hold: the kinds of input, and face tracks."""
