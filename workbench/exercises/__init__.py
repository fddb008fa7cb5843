"""Exercises as files: lessons that set them, and the marks and feedback that come of them."""
