"""Explanations, derived from the answer set that decided the result."""
