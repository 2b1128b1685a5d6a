"""The systems of Gebre, Wittenburg, Heskes and Drude (2014)."""
