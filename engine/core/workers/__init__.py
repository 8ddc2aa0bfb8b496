"""Child processes: the one mechanism behind the solver, batches, training and the terminal app."""
