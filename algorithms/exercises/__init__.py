"""Exercises made from the working: setting them, versions, handing in and marking."""
