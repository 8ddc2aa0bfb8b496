"""A diagram in the formats of other tools."""
