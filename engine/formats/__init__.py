"""Readers for ink files. `sources` is the entry point, and each format has a `load_pages` function."""
