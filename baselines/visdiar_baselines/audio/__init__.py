"""The audio systems that Hung and Ba compare with."""
