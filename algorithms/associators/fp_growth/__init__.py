"""The FPGrowth scheme, and its working on an FP-tree."""
