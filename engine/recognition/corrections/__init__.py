"""User corrections: how they are stored, and how they constrain the solver."""
