"""JRip: an ordered list of rules, from the rarest class to the commonest."""
