"""Runs the engine in worker processes, so that it never delays a key press."""
