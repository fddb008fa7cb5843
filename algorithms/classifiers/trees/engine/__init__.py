"""Growing and pruning, for every tree learner. See "The tree engine" in docs/architecture.md."""
