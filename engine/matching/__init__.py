"""Matches a domain's forms to the primitives of a page or of one symbol."""
