"""Exercises in the window: setting, answering, marking and printing."""
