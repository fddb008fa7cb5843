"""HoeffdingTree: a tree that reads each row once, and splits a leaf once it is sure enough."""
