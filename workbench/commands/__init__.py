"""The flags of the commands, read and spelled back: the window copies a result as a command."""
