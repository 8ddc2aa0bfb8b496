"""Layer 1: shared data types, errors, atomic files, the worker pool and the clingo client."""
