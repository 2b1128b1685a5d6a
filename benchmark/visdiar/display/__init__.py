"""Tables, charts and pages, for every command that shows something."""
