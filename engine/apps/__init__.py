"""Layer 10: the command line, the pad, and the session that the pad and the terminal app share."""
