"""Saved models and workspaces, in the format that docs/file-format.md describes."""
