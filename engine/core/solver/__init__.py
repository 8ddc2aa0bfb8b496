"""The only subpackage that runs clingo."""
