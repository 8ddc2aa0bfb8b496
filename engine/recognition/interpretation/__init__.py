"""Candidates, their evidence as facts, and the optimal consistent choice among them."""
