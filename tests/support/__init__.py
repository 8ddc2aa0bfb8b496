"""Generated ink, generated files and UI drivers that the tests and benchmarks share."""
