"""Finds faults in a finished diagram."""
